/** A hidden window draws no frames, and must still keep up. */
const MAX_WAIT_MS = 250;

/**
 * Hands batches on at once, unless the last one is yet to be drawn. A busy machine would otherwise
 * spend all its time on changes that never reach the screen.
 */
export function oncePerFrame<Item>(handle: (item: Item) => void): (batch: Item[]) => void {
  const batches: Item[][] = [];
  let undrawn = false;

  function flush() {
    undrawn = batches.length > 0;
    if (!undrawn) return;
    const frame = requestAnimationFrame(next);
    const timer = setTimeout(next, MAX_WAIT_MS);
    function next() {
      cancelAnimationFrame(frame);
      clearTimeout(timer);
      flush();
    }
    for (const batch of batches.splice(0)) batch.forEach(handle);
  }

  return (batch) => {
    batches.push(batch);
    if (!undrawn) flush();
  };
}

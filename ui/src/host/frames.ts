/** A hidden window draws no frames, and must still keep up. */
const MAX_WAIT_MS = 250;
/** Longer than a frame at 60 Hz. */
const SLOW_MS = 19;

function onNextFrame(callback: () => void) {
  const frame = requestAnimationFrame(next);
  const timer = setTimeout(next, MAX_WAIT_MS);
  function next() {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
    callback();
  }
}

/**
 * Hands batches on at once, unless the last one is yet to be drawn. A busy machine would otherwise spend all its time
 * on changes that never reach the screen. While frames stay slow, every other one is left to what the user does.
 */
export function oncePerFrame<Item>(handle: (item: Item) => void): (batch: Item[]) => void {
  const batches: Item[][] = [];
  let undrawn = false;
  let slowInARow = 0;

  function flush() {
    undrawn = batches.length > 0;
    if (!undrawn) return;
    const start = performance.now();
    onNextFrame(() => {
      slowInARow = performance.now() - start > SLOW_MS ? slowInARow + 1 : 0;
      if (slowInARow > 1) onNextFrame(flush);
      else flush();
    });
    for (const batch of batches.splice(0)) batch.forEach(handle);
  }

  return (batch) => {
    batches.push(batch);
    if (!undrawn) flush();
  };
}

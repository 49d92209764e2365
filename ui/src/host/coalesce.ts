/**
 * Wraps a reload so that only one runs at a time. Calls made meanwhile are served by one more run,
 * so replies never arrive out of order and a burst of updates costs two requests.
 */
export function coalesce(reload: () => Promise<unknown>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let wanted = false;

  async function drain() {
    try {
      while (wanted) {
        wanted = false;
        await reload();
      }
    } finally {
      running = undefined;
    }
  }

  return () => {
    wanted = true;
    running ??= drain();
    return running;
  };
}

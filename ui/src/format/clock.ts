import { createSubscriber } from "svelte/reactivity";

/** The time, as a reactive value. It ticks only while something shows it. */
function clock(tickMs: number): () => number {
  const subscribe = createSubscriber((update) => {
    const timer = setInterval(update, tickMs);
    return () => clearInterval(timer);
  });
  return () => {
    subscribe();
    return Date.now();
  };
}

export const nowBySecond = clock(1000);
export const nowByMinute = clock(60_000);

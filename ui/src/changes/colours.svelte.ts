import { highlight, type Token } from "../highlight";
import { type Line, numberOn } from "./lines";

const REMEMBERED = 200;
const LONGEST_LINE = 1000;
/** Lines that only flash past in a scroll are not worth the worker's time. */
const SETTLE_MS = 60;

/** By path and code, oldest first. A diff that is fetched again finds its colours here, and does not flicker. */
const jobs = new Map<string, { done: Promise<unknown>; lines?: Token[][] }>();

function start(key: string, code: string, path: string) {
  const job: { done: Promise<unknown>; lines?: Token[][] } = {
    done: highlight(code, path).then((lines) => {
      job.lines = lines;
    }),
  };
  jobs.set(key, job);
  const [oldest] = jobs.keys();
  if (oldest && jobs.size > REMEMBERED) jobs.delete(oldest);
  return job;
}

/**
 * Syntax tokens for a passage of a diff, as they arrive. Each side is read as its own text,
 * so a string that opens in a removed line does not spill into the added ones. Call it while a component starts.
 */
export function colourLines(path: () => string, passage: () => Line[]): (line: Line) => Token[] | undefined {
  let arrivals = $state(0);
  const sides = $derived(
    (passage().some((line) => line.kind === "removed") ? [true, false] : [false]).map((oldSide) => {
      const lines = passage().filter((line) => numberOn(line, oldSide) !== undefined);
      const code = lines.map(({ text }) => (text.length > LONGEST_LINE ? "" : text)).join("\n");
      return { lines, code, key: `${path()}\n${code}` };
    }),
  );
  const tokens = $derived.by(() => {
    void arrivals;
    return new Map(
      sides.flatMap(({ lines, key }) => {
        const known = jobs.get(key)?.lines;
        return known ? lines.map((line, index) => [line, known[index]] as const) : [];
      }),
    );
  });

  $effect(() => {
    const [missing, file] = [sides.filter(({ key }) => !jobs.get(key)?.lines), path()];
    if (missing.length === 0) return;
    const timer = setTimeout(() => {
      for (const { key, code } of missing) (jobs.get(key) ?? start(key, code, file)).done.then(() => arrivals++);
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  });

  return (line) => tokens.get(line);
}

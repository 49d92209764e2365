export interface Token {
  text: string;
  /** A CSS colour. Absent for plain text. */
  color?: string;
}

export interface Job {
  id: number;
  code: string;
  language: string;
}

export interface JobResult {
  id: number;
  lines?: Token[][];
}

/** Longer code stays plain, so that one huge block does not hold up the rest. */
const MAX_LENGTH = 200_000;

const waiting = new Map<number, (lines: Token[][] | undefined) => void>();
let worker: Worker | undefined;
let nextId = 0;

function startWorker(): Worker {
  const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.onmessage = ({ data }: MessageEvent<JobResult>) => {
    waiting.get(data.id)?.(data.lines);
    waiting.delete(data.id);
  };
  return worker;
}

/**
 * The tokens of each line, or nothing for a language without a grammar.
 * `language` is a name, as on a Markdown fence, or a file's path.
 */
export function highlight(code: string, language: string): Promise<Token[][] | undefined> {
  if (!language || code.length > MAX_LENGTH) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const id = nextId++;
    waiting.set(id, resolve);
    worker ??= startWorker();
    worker.postMessage({ id, code, language } satisfies Job);
  });
}

import { toFailure } from "../host";
import { coalesce } from "../host/coalesce";
import type { Failure, StreamEvent, ThreadPage } from "../host/protocol";
import { fold, type Run } from "./run.svelte";

/** A thread's stored pages and live events, joined with no gap and no repeat. */
export class Transcript {
  runs = $state.raw<Run[]>([]);
  loaded = $state(false);
  failure = $state.raw<Failure>();
  /** Where the page before the first one held ends. */
  earlier = $state<number>();
  undoneTurns = $state.raw<string[]>([]);

  readonly rows = $derived(this.runs.flatMap((run) => run.rows));
  readonly lastRun = $derived(this.runs.at(-1));
  readonly running = $derived(this.lastRun !== undefined && !this.lastRun.result);

  readonly #fetch: (before?: number) => Promise<ThreadPage>;
  #lastSeq = 0;
  /** Holds live events while a page is on its way. */
  #buffer: StreamEvent[] | undefined;

  constructor(fetch: (before?: number) => Promise<ThreadPage>) {
    this.#fetch = fetch;
  }

  readonly reload = coalesce(async () => {
    const buffer: StreamEvent[] = [];
    this.#buffer = buffer;
    try {
      this.#replaceLatest(await this.#fetch());
      this.#buffer = this.failure = undefined;
      for (const event of buffer) this.receive(event);
    } catch (error) {
      this.#buffer = undefined;
      this.failure = toFailure(error);
    }
  });

  receive(event: StreamEvent) {
    if (this.#buffer) this.#buffer.push(event);
    else if (event.seq > this.#lastSeq + 1) this.reload();
    else if (event.seq > this.#lastSeq) {
      this.#lastSeq = event.seq;
      this.runs = fold(this.runs, event);
    }
  }

  /** Calls `beforeAdding` in the same tick as the runs grow, so that a list can hold its place. */
  async loadEarlier(beforeAdding: () => void) {
    const before = this.earlier;
    if (before === undefined) return;
    const page = await this.#fetch(before);
    if (before !== this.earlier) return;
    beforeAdding();
    this.runs = [...page.events.reduce(fold, []), ...this.runs];
    this.earlier = page.earlier;
  }

  /** Keeps the earlier pages and the finished runs that are already held, and with them their open folds. */
  #replaceLatest(page: ThreadPage) {
    const finished = new Map(this.runs.filter((run) => run.result).map((run) => [run.id, run]));
    const latest = page.events.reduce(fold, []).map((run) => finished.get(run.id) ?? run);
    const overlap = this.runs.findIndex((run) => run.id === latest[0]?.id);
    if (overlap < 0) this.earlier = page.earlier;
    this.runs = [...this.runs.slice(0, Math.max(overlap, 0)), ...latest];
    this.undoneTurns = page.undoneTurns;
    this.#lastSeq = page.events.at(-1)?.seq ?? 0;
    this.loaded = true;
  }
}

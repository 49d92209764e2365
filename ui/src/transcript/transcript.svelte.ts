import { toFailure } from "../host";
import { coalesce } from "../host/coalesce";
import { firstSeq, type Joined, partAfter } from "../host/deltas";
import type { Failure, ThreadPage } from "../host/protocol";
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
  #buffer: Joined[] | undefined;

  constructor(fetch: (before?: number) => Promise<ThreadPage>) {
    this.#fetch = fetch;
  }

  readonly reload = coalesce(async () => {
    const buffer: Joined[] = [];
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

  receive(event: Joined) {
    if (this.#buffer) this.#buffer.push(event);
    else if (firstSeq(event) > this.#lastSeq + 1) this.reload();
    else if (event.seq > this.#lastSeq) {
      this.runs = fold(this.runs, partAfter(event, this.#lastSeq));
      this.#lastSeq = event.seq;
    }
  }

  /**
   * Reads pages until one `isEnough`, and adds them in one go.
   * Calls `beforeAdding` in the same tick as the runs grow, so that a list can hold its place.
   */
  async loadEarlier(beforeAdding: () => void, isEnough: (page: Run[]) => boolean = () => true) {
    const first = this.earlier;
    if (first === undefined) return;
    const pages: Run[][] = [];
    let before: number | undefined = first;
    do {
      const page: ThreadPage = await this.#fetch(before);
      if (first !== this.earlier) return;
      pages.unshift(page.events.reduce(fold, []));
      before = page.earlier;
    } while (before !== undefined && !isEnough(pages[0] ?? []));
    beforeAdding();
    this.runs = [...pages.flat(), ...this.runs];
    this.earlier = before;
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

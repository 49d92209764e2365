import { SvelteMap } from "svelte/reactivity";
import { isAbout } from "../findings/wording";
import { request, toFailure } from "../host";
import { coalesce } from "../host/coalesce";
import type { ChangeScope, Failure, FileChange, FileDiff } from "../host/protocol";
import { side } from "../side/side.svelte";
import type { CommentDraft } from "./comments.svelte";
import type { Section } from "./layout";
import { type Gap, LINE_HEIGHT, type Note, type Row, rowsOf, type Stretch, stretchesOf } from "./rows";
import { view } from "./view.svelte";

/** A file with its rows, or with no file the head of the ignored group. */
export interface FileSection extends Section<Row> {
  file?: FileChange;
  folded: boolean;
}

interface Loaded {
  diff: FileDiff;
  context: ReadonlyMap<number, string>;
  stretches: Stretch[];
  /** Its rows, and the notes and view that they were built for. */
  built?: { from: string; rows: Row[] };
}

/** No path starts with a slash. */
export const IGNORED_GROUP = "/ignored";
const HEAD_HEIGHT = 37;
const GONE: Failure = {
  code: "bad_input",
  message: "This file has changed again.",
  hint: "Try again to see how it stands.",
};

const load = (diff: FileDiff, context: Loaded["context"]): Loaded => ({
  diff,
  context,
  stretches: stretchesOf(diff, context),
});

const outline = ({ newLineCount, hunks }: FileDiff) =>
  [newLineCount, hunks.map((hunk) => [hunk.oldStart, hunk.newStart, hunk.lines.length])].join();

/** The files of one scope: which are folded, and the diffs of those that have come near the viewport. */
export class Files {
  readonly scope: ChangeScope;
  readonly draft: CommentDraft;
  readonly failures = new SvelteMap<string, Failure>();
  readonly #loaded = new SvelteMap<string, Loaded>();
  readonly #opened = new SvelteMap<string, boolean>();
  #near: string[] = [];

  constructor(scope: ChangeScope, draft: CommentDraft) {
    this.scope = scope;
    this.draft = draft;
  }

  readonly all = $derived(side.changes?.summary.files ?? []);
  readonly listed = $derived(this.all.filter((file) => !file.ignored));
  readonly ignored = $derived(this.all.filter((file) => file.ignored));

  /** The requests made since the changes last moved. An older diff stays on screen until its successor comes. */
  readonly #requests = $derived.by(() => {
    void [side.changes, view.ignoreWhitespace];
    return new Map<string, Promise<void>>();
  });

  readonly #notes = $derived.by(() => {
    const writing = this.draft.comment;
    const saved = side.changes?.comments.filter((comment) => comment.id !== writing?.id) ?? [];
    const review = side.review && isAbout(side.review, this.scope) ? side.review : undefined;
    const findings = review?.findings.filter(({ status }) => status !== "dismissed" && status !== "withdrawn");
    const notes = [
      ...(findings ?? []).map((finding): Note => ({ type: "finding", finding })),
      ...(writing ? [...saved, writing] : saved).map((comment): Note => ({ type: "comment", comment })),
    ];
    return Map.groupBy(notes, (note) => (note.type === "comment" ? note.comment.path : note.finding.file));
  });

  readonly sections = $derived.by((): FileSection[] => {
    const listed = this.listed.map((file) => this.#section(file));
    if (this.ignored.length === 0) return listed;
    const folded = !this.#opened.get(IGNORED_GROUP);
    const group = { key: IGNORED_GROUP, height: HEAD_HEIGHT, rows: [], folded };
    return [...listed, group, ...(folded ? [] : this.ignored.map((file) => this.#section(file)))];
  });

  section(key: string): FileSection | undefined {
    return this.sections.find((section) => section.key === key);
  }

  diff(path: string): FileDiff | undefined {
    return this.#loaded.get(path)?.diff;
  }

  stretches(path: string): Stretch[] {
    return this.#loaded.get(path)?.stretches ?? [];
  }

  notes(path: string): Note[] {
    return this.#notes.get(path) ?? [];
  }

  setOpen(key: string, open: boolean) {
    this.#opened.set(key, open);
  }

  setAllOpen(open: boolean) {
    for (const file of this.listed) this.setOpen(file.path, open && !file.bulky);
  }

  /** Fetches the diffs of these sections. In a fast scroll, those that have passed by then are never asked for. */
  approach(sections: FileSection[]) {
    this.#near = sections.filter(({ file, folded }) => file && !folded).map(({ key }) => key);
    const requests = this.#requests;
    if (this.#near.some((path) => !requests.has(path))) queueMicrotask(this.#fetchNear);
  }

  readonly #fetchNear = coalesce(() => this.fetch(this.#near));

  /** Settles once these files' diffs are current, or have failed. */
  async fetch(paths: string[]) {
    const requests = this.#requests;
    const missing = paths.filter((path) => !requests.has(path));
    if (missing.length > 0) {
      const fetching = this.#request(missing, requests);
      for (const path of missing) requests.set(path, fetching);
    }
    await Promise.all(paths.map((path) => requests.get(path)));
  }

  async expand(path: string, { first, last }: Gap) {
    const lines = await request({ type: "lines", scope: this.scope, path, first, last });
    const loaded = this.#loaded.get(path);
    if (!loaded) return;
    const more = lines.map((text, index) => [first + index, text] as const);
    this.#loaded.set(path, load(loaded.diff, new Map([...loaded.context, ...more])));
  }

  async #request(paths: string[], requests: Map<string, Promise<void>>) {
    try {
      const diffs = await request({ type: "diffs", scope: this.scope, paths, ignoreWhitespace: view.ignoreWhitespace });
      for (const diff of diffs) {
        const old = this.#loaded.get(diff.path);
        if (requests !== this.#requests && this.#requests.has(diff.path) && old) continue;
        this.#loaded.set(diff.path, load(diff, old && outline(old.diff) === outline(diff) ? old.context : new Map()));
        this.failures.delete(diff.path);
      }
      const answered = new Set(diffs.map(({ path }) => path));
      for (const path of paths) if (!answered.has(path) && requests === this.#requests) this.failures.set(path, GONE);
    } catch (error) {
      if (requests === this.#requests) for (const path of paths) this.failures.set(path, toFailure(error));
    }
  }

  #section(file: FileChange): FileSection {
    const settled = (file.state === "kept" || file.state === "committed") && this.notes(file.path).length === 0;
    const folded = !(this.#opened.get(file.path) ?? !(file.bulky || file.ignored || settled));
    return { key: file.path, height: HEAD_HEIGHT, file, folded, rows: folded ? [] : this.#rows(file) };
  }

  #rows(file: FileChange): Row[] {
    const loaded = this.#loaded.get(file.path);
    if (!loaded || this.failures.has(file.path)) {
      return [{ type: "pending", key: "pending", height: pendingHeight(file) }];
    }
    const notes = this.notes(file.path);
    const from = JSON.stringify([view.split, notes, file.renamedFrom, file.modeChange]);
    if (loaded.built?.from !== from) {
      const rows = rowsOf(loaded.stretches, notes, view.split);
      const { hunks, notes: remarks } = loaded.diff;
      if (hunks.length === 0 || remarks.length > 0 || file.renamedFrom || file.modeChange) {
        rows.unshift({ type: "facts", key: "facts", height: 35 });
      }
      loaded.built = { from, rows };
    }
    return loaded.built.rows;
  }
}

export const pendingHeight = (file: FileChange) => 35 + (file.added + file.removed) * LINE_HEIGHT;

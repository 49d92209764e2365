import { createContext } from "svelte";
import { request } from "../host";
import type { ChangeScope, UndoTarget } from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import { side } from "../side/side.svelte";
import { type CommentDraft, draftOf } from "./comments.svelte";
import { Cursor } from "./cursor.svelte";
import { Files } from "./files.svelte";
import type { Spot } from "./layout";
import { type Gap, noteKey } from "./rows";
import { needsAttention, runUndo } from "./undo";

interface List {
  focus(): void;
  scrollToSection(key: string): void;
  reveal(spot: Spot, selector?: string): void;
}

/** How many unchanged lines one click shows. A gap of up to twice as many opens whole. */
export const CONTEXT_STEP = 20;

export const gapSize = (gap: Gap) => gap.last - gap.first + 1;

/** What can be done to the changes of one scope, by a click or by a key. */
export class Pane {
  readonly draft: CommentDraft;
  readonly files: Files;
  readonly cursor: Cursor;
  list = $state.raw<List>();
  /** An undo that waits in a dialog for the user's word. */
  confirming = $state.raw<UndoTarget>();
  /** The pointer is selecting lines by their numbers. */
  dragging = $state(false);
  /** What a screen reader is told of the last action. */
  announcement = $state("");

  constructor(threadId: string, scope: ChangeScope) {
    this.draft = draftOf(threadId);
    this.files = new Files(scope, this.draft);
    this.cursor = new Cursor(this.files);
  }

  /** Hunks hold still only once the agent has finished, and an attempt is applied as a whole. */
  get canDecide(): boolean {
    return side.changes?.live === false && this.files.scope.type !== "attempt";
  }

  /** A mark of "kept" belongs to a thread, and uncommitted changes have none. */
  get canKeep(): boolean {
    return this.canDecide && this.files.scope.type !== "uncommitted";
  }

  showCursor() {
    const spot = this.cursor.spot();
    if (spot) this.list?.reveal(spot, this.cursor.at?.place === undefined ? undefined : "[data-cursor]");
  }

  async show(path: string, line?: number) {
    await this.cursor.goTo(path, line);
    this.list?.scrollToSection(path);
    this.showCursor();
    this.list?.focus();
  }

  fold(path: string, folded: boolean) {
    this.files.setOpen(path, !folded);
    this.cursor.set({ path });
    if (folded) this.list?.reveal({ section: path }, "[data-cursor]");
  }

  async keep(path: string, hunk: number | undefined, kept: boolean): Promise<boolean> {
    const done = await this.#settle(request({ type: "keep", scope: this.files.scope, path, hunk, kept }), path);
    if (done) this.announcement = kept ? "Kept." : "No longer kept.";
    return done;
  }

  /** A hunk is its own preview, so it goes at once unless there is something to warn of. Anything larger asks. */
  async undo(type: "revert" | "restore", path?: string, hunk?: number): Promise<boolean> {
    const target = { type, scope: this.files.scope, path, hunk };
    if (path === undefined || (hunk === undefined && type === "revert")) {
      this.confirming = target;
      return false;
    }
    const attempt = async () => {
      const plan = await request({ type: "preview_undo", target });
      if (needsAttention(plan) || needsAttention(await runUndo(target, []))) this.confirming = target;
    };
    const done = (await this.#settle(attempt(), path)) && !this.confirming;
    if (done) this.announcement = type === "revert" ? "Reverted." : "Restored.";
    return done;
  }

  /** Starts a comment on the lines under the cursor. */
  async comment(extend = false) {
    const path = this.cursor.at?.path;
    if (path === undefined || this.files.section(path)?.file?.ignored) return;
    await this.draft.begin(path, this.cursor.lines(), extend);
    const { comment } = this.draft;
    if (comment) this.list?.reveal({ section: path, row: noteKey({ type: "comment", comment }) }, "[data-draft]");
  }

  /** The editor opens the project's file, which an attempt's lines are not from. */
  get canOpen(): boolean {
    return this.files.scope.type !== "attempt";
  }

  /** Shows the lines at one end of a gap. */
  expand(path: string, gap: Gap, end: "top" | "bottom") {
    const reach = gapSize(gap) <= 2 * CONTEXT_STEP ? gapSize(gap) : CONTEXT_STEP;
    const first = end === "top" ? gap.first : gap.last - reach + 1;
    return notices.attempt(this.files.expand(path, { first, last: first + reach - 1 }));
  }

  /** Waits until the pane shows the outcome, so that the next key sees it. */
  #settle(work: Promise<unknown>, path: string): Promise<boolean> {
    const refresh = () => (this.files.section(path)?.folded === false ? this.files.fetch([path]) : undefined);
    return notices.attempt(work.then(side.reloadChanges).then(refresh));
  }
}

export const openInEditor = (path: string, line?: number) =>
  notices.attempt(request({ type: "open_in_editor", path, line }));

export const [getPane, setPane] = createContext<Pane>();

import { request } from "../host";
import type { LineComment } from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import { side } from "../side/side.svelte";
import { commentSpan, type Line } from "./lines";

/** The comment being written in one thread. It outlives its row, which scrolling may unmount. */
export class CommentDraft {
  readonly threadId: string;
  /** Its `text` is the saved one. */
  comment = $state.raw<LineComment>();
  text = $state("");
  /** The field takes the focus once, and not each time it scrolls into view. */
  wantsFocus = $state(false);

  constructor(threadId: string) {
    this.threadId = threadId;
  }

  /** Starts a comment on these lines. With `extend`, the one being written moves to them. */
  async begin(path: string, lines: Line[], extend: boolean) {
    const span = commentSpan(lines);
    if (!span) return;
    if (extend && this.comment?.path === path) {
      this.comment = { ...this.comment, ...span };
      this.wantsFocus = true;
    } else await this.edit({ id: crypto.randomUUID(), path, text: "", ...span });
  }

  async edit(comment: LineComment) {
    if (!(await this.save())) return;
    [this.comment, this.text, this.wantsFocus] = [comment, comment.text, true];
  }

  /** Saves what was typed, if anything, and tells whether the draft is closed. */
  async save(): Promise<boolean> {
    if (this.comment && this.text.trim()) {
      const comment = { ...this.comment, text: this.text.trim() };
      const saving = request({ type: "save_comment", threadId: this.threadId, comment });
      if (!(await notices.attempt(saving.then(side.reloadChanges)))) return false;
    }
    this.discard();
    return true;
  }

  discard() {
    this.comment = undefined;
  }

  delete(id: string) {
    return notices.attempt(request({ type: "delete_comment", threadId: this.threadId, id }).then(side.reloadChanges));
  }
}

const drafts = new Map<string, CommentDraft>();

export function draftOf(threadId: string): CommentDraft {
  const draft = drafts.get(threadId) ?? new CommentDraft(threadId);
  drafts.set(threadId, draft);
  return draft;
}

import type { StreamEvent } from "../host/protocol";
import type { Transcript } from "../transcript/transcript.svelte";
import { side } from "./side.svelte";

/** Keeps the side column on the newest changes of a thread, unless the user chose a wider scope. */
export class ScopeFollower {
  readonly #threadId: string;
  readonly #transcript: Transcript;
  /** Each turn takes the column once, so that the user can go back to an earlier one. */
  #followed: string | undefined;

  constructor(threadId: string, transcript: Transcript) {
    this.#threadId = threadId;
    this.#transcript = transcript;
  }

  start() {
    const turns = this.#transcript.runs.flatMap((run) => run.turns);
    const writer = turns.findLast(
      (turn) => turn.editsProject && turn.checkpoint && (!turn.ending || turn.changes?.files.length),
    );
    if (this.#transcript.lastRun?.mode === "review" && writer?.role !== "fix") side.setScope({ type: "uncommitted" });
    else if (writer) side.setScope({ type: "turn", turnId: writer.id });
    else side.setScope({ type: "thread", threadId: this.#threadId });
  }

  receive(event: StreamEvent) {
    const showsNothing = !side.changes?.summary.files.length;
    if (event.type === "round" && showsNothing) side.setScope({ type: "uncommitted" });

    const turn = this.#transcript.lastRun?.turns.findLast(({ id }) => id === event.turnId);
    if (!turn?.editsProject) return;
    if (turn.id === this.#followed) {
      // The column opens once it has something to show, and from then on its pane keeps itself fresh.
      if (event.type === "tool_end" && showsNothing && !side.open) side.reloadChanges();
      return;
    }
    const hasWritten =
      event.type === "changes" ? event.summary.files.length > 0 : event.type === "tool_end" && turn.hasEdited;
    const mayMove = ["turn", "attempt"].includes(side.scope.type) || (turn.role === "fix" && !side.open);
    if ((event.type === "checkpoint" && showsNothing) || (hasWritten && (mayMove || showsNothing))) {
      this.#followed = turn.id;
      side.setScope({ type: "turn", turnId: turn.id });
    }
  }
}

import { request } from "../host";
import type { UndoPlan, UndoTarget } from "../host/protocol";
import { project } from "../project/project.svelte";

export const needsAttention = ({ steps, unrestorable }: UndoPlan) =>
  unrestorable.length > 0 || steps.some((step) => step.effect === "conflict");

export async function runUndo(target: UndoTarget, skip: string[]): Promise<UndoPlan> {
  const result = await request({ type: "undo", target, skip });
  if (target.type === "redo" && result.messages > 0) project.reloadThread();
  return result;
}

/** What an undo is called: its dialog's title, its button and, afterwards, its confirmation. */
export function wordsFor(target: UndoTarget): { title: string; verb: string; done: string } {
  const undo = { verb: "Undo", done: "Undone" };
  switch (target.type) {
    case "run":
    case "turns":
      return { ...undo, title: "Undo the whole debate" };
    case "rewind":
      return { title: "Go back to before this message", verb: "Go back", done: "Went back" };
    case "redo":
      return { title: "Redo", verb: "Redo", done: "Redone" };
    case "revert":
    case "restore": {
      const words =
        target.type === "revert" ? { verb: "Revert", done: "Reverted" } : { verb: "Restore", done: "Restored" };
      if (target.path !== undefined) {
        return { ...words, title: `${words.verb} this ${target.hunk === undefined ? "file" : "hunk"}` };
      }
      const whole = target.type === "revert" ? undo : words;
      const what = { turn: "this turn", thread: "this thread's changes", uncommitted: "all uncommitted changes" };
      return { ...whole, title: `${whole.verb} ${what[target.scope.type]}` };
    }
  }
}

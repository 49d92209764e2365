import { request } from "../host";
import type { UndoEffect, UndoPlan, UndoTarget } from "../host/protocol";
import { project } from "../project/project.svelte";
import { side } from "../side/side.svelte";

export const needsAttention = ({ steps, unrestorable }: UndoPlan) =>
  unrestorable.length > 0 || steps.some((step) => step.effect === "conflict");

export async function runUndo(target: UndoTarget, skip: string[]): Promise<UndoPlan> {
  const result = await request({ type: "undo", target, skip });
  if (target.type === "redo" && result.messages > 0) project.reloadThread();
  // A fix that is taken back reopens its finding.
  if (side.review) side.reloadReview();
  return result;
}

export interface PlanWords {
  title: string;
  /** On the button. */
  verb: string;
  /** In the confirmation. */
  done: string;
  effects: Partial<Record<UndoEffect, string>>;
  /** How to reverse it, as a sentence. */
  wayBack?: string;
  conversation?: "leave" | "return to";
}

const effects = { restore: "restore", recreate: "bring back", delete: "delete" };
const UNDO = { verb: "Undo", done: "Undone", effects, wayBack: "Redo, in the Changes pane, reverses this." };
const REVERT = { ...UNDO, verb: "Revert", done: "Reverted" };
const RESTORE = { verb: "Restore", done: "Restored", effects };

export function wordsFor(target: UndoTarget): PlanWords {
  switch (target.type) {
    case "turns":
      return { ...UNDO, title: "Undo the whole debate" };
    case "rewind":
      return {
        ...UNDO,
        title: "Go back to before this message",
        verb: "Go back",
        done: "Went back",
        conversation: "leave",
      };
    case "redo":
      return {
        title: "Put back what the latest undo took",
        verb: "Redo",
        done: "Redone",
        effects,
        conversation: "return to",
      };
    case "revert":
    case "restore": {
      const isWhole = target.path === undefined;
      const words = target.type === "restore" ? RESTORE : isWhole ? UNDO : REVERT;
      const whole = target.scope.type === "turn" ? "this turn" : "all these changes";
      const part = target.hunk === undefined ? "this file" : "this hunk";
      return { ...words, title: `${words.verb} ${isWhole ? whole : part}` };
    }
  }
}

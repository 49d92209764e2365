import type { ThreadSummary, UndoTarget } from "../host/protocol";

type Shown =
  | { type: "palette" | "shortcuts" }
  | { type: "commit"; threadId: string }
  | { type: "undo"; target: UndoTarget; ondone?: () => void }
  | { type: "search"; text?: string }
  | { type: "usage" | "import" }
  | { type: "rename" | "export" | "terminal"; thread: ThreadSummary }
  | { type: "settings" }
  | { type: "agents" }
  | { type: "trust" };

/** Dialogs that several places open. They live above the virtual lists, whose rows come and go. */
class Dialogs {
  shown = $state.raw<Shown>();

  show(dialog: Shown) {
    this.shown = dialog;
  }

  undo(target: UndoTarget, ondone?: () => void) {
    this.show({ type: "undo", target, ondone });
  }

  close = () => {
    this.shown = undefined;
  };
}

export const dialogs = new Dialogs();

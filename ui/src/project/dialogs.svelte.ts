import type { UndoTarget } from "../host/protocol";

type Shown = { type: "undo"; target: UndoTarget } | { type: "settings" } | { type: "agents" } | { type: "trust" };

/** Dialogs that several places open. They live above the virtual lists, whose rows come and go. */
class Dialogs {
  shown = $state.raw<Shown>();

  show(dialog: Shown) {
    this.shown = dialog;
  }

  undo(target: UndoTarget) {
    this.show({ type: "undo", target });
  }

  close = () => {
    this.shown = undefined;
  };
}

export const dialogs = new Dialogs();

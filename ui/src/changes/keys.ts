import { side } from "../side/side.svelte";
import { openInEditor, type Pane } from "./pane.svelte";

export interface Shortcut {
  /** As `KeyboardEvent.key` in lower case. */
  keys: string[];
  shown: string;
  label: string;
  /** It only moves the cursor, so it may repeat while held. */
  moves?: boolean;
  run(pane: Pane, key: string, shift: boolean): unknown;
}

/** The hunk under the cursor, or with Shift or on a file's name the whole file. */
function target({ cursor, files, canDecide }: Pane, shift: boolean) {
  const file = cursor.at && files.section(cursor.at.path)?.file;
  const hunk = shift ? undefined : cursor.hunk;
  const isBetweenHunks = !shift && !hunk && (cursor.at?.place ?? cursor.at?.hunk) !== undefined;
  if (!file || !canDecide || isBetweenHunks) return undefined;
  return { path: file.path, hunk: hunk?.id, state: (hunk ?? file).state };
}

const moveOn = ({ cursor }: Pane, hunk?: number) => (hunk === undefined ? cursor.stepFile(1) : cursor.stepHunk(1));

export const SHORTCUTS: Shortcut[] = [
  {
    keys: ["j", "k"],
    shown: "J K",
    label: "Next or previous hunk",
    moves: true,
    run: ({ cursor }, key) => cursor.stepHunk(key === "j" ? 1 : -1),
  },
  {
    keys: ["n", "p"],
    shown: "N P",
    label: "Next or previous file",
    moves: true,
    run: ({ cursor }, key) => cursor.stepFile(key === "n" ? 1 : -1),
  },
  {
    keys: ["arrowdown", "arrowup"],
    shown: "↓ ↑",
    label: "Next or previous line. With Shift, select several",
    moves: true,
    run: ({ cursor }, key, shift) => cursor.stepLine(key === "arrowdown" ? 1 : -1, shift),
  },
  {
    keys: ["arrowleft", "arrowright"],
    shown: "← →",
    label: "Fold or unfold the file",
    run: (pane, key) => pane.cursor.at && pane.fold(pane.cursor.at.path, key === "arrowleft"),
  },
  {
    keys: ["y"],
    shown: "Y",
    label: "Keep, or stop keeping. With Shift, the whole file",
    async run(pane, _, shift) {
      const it = target(pane, shift);
      if (!it || !pane.canKeep || it.state === "reverted" || it.state === "committed") return;
      const kept = it.state !== "kept";
      if ((await pane.keep(it.path, it.hunk, kept)) && kept) await moveOn(pane, it.hunk);
    },
  },
  {
    keys: ["x"],
    shown: "X",
    label: "Revert. With Shift, the whole file",
    async run(pane, _, shift) {
      const it = target(pane, shift);
      if (!it || it.state === "reverted" || it.state === "committed") return;
      const line = pane.cursor.lines()[0]?.new;
      if (!(await pane.undo("revert", it.path, it.hunk))) return;
      // Among uncommitted changes a reverted hunk is gone.
      await (pane.cursor.hunk ? moveOn(pane, it.hunk) : pane.cursor.goTo(it.path, line));
    },
  },
  {
    keys: ["r"],
    shown: "R",
    label: "Restore what was reverted. With Shift, the whole file",
    async run(pane, _, shift) {
      const it = target(pane, shift);
      if (it?.state === "reverted" || it?.state === "mixed") await pane.undo("restore", it.path, it.hunk);
    },
  },
  {
    keys: ["z"],
    shown: "Z",
    label: "Redo: put back what the latest undo took",
    run(pane) {
      if (side.changes?.redo) pane.confirming = { type: "redo" };
    },
  },
  { keys: ["c"], shown: "C", label: "Comment on the hunk or the selected lines", run: (pane) => pane.comment() },
  {
    keys: ["e"],
    shown: "E",
    label: "Show more lines above the hunk. With Shift, below",
    run(pane, _, shift) {
      const path = pane.cursor.at?.path ?? "";
      const heads = pane.files.stretches(path).flatMap(({ head }) => head ?? []);
      const own = heads.findIndex((head) => head.type === "hunk" && head.hunk.id === pane.cursor.hunk?.id);
      const head = own < 0 ? undefined : heads[shift ? own + 1 : own];
      return head && "gap" in head && head.gap && pane.expand(path, head.gap, shift ? "top" : "bottom");
    },
  },
  {
    keys: ["o"],
    shown: "O",
    label: "Open the line in your editor",
    run: ({ cursor, files, canOpen }) =>
      canOpen &&
      cursor.at &&
      files.section(cursor.at.path)?.file &&
      openInEditor(cursor.at.path, cursor.lines()[0]?.new),
  },
];

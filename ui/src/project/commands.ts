import { copyDiagnostics } from "../agents/diagnostics";
import { composer } from "../composer/composer.svelte";
import { MODE_ORDER, MODES } from "../composer/modes";
import { jump } from "../conversation/jump";
import { resume } from "../conversation/resuming";
import { find } from "../find/find.svelte";
import { HISTORY_ACTIONS } from "../history/actions";
import { openDemo, pickAttachments, pickProject, quit } from "../host";
import { layout } from "../layout/layout.svelte";
import { notices } from "../notices/notices.svelte";
import type { Action } from "../palette/action";
import { side } from "../side/side.svelte";
import type { Run } from "../transcript/run.svelte";
import { trust } from "../trust/trust.svelte";
import { CHANGE_ACTIONS } from "./changeActions";
import { dialogs } from "./dialogs.svelte";
import { project } from "./project.svelte";

export function openThread(threadId: string | undefined) {
  project.open(threadId);
  layout.drawerOpen = false;
  composer.focus();
}

const inThread = () => !!project.threadId;

/** An action on the thread's last message, while no agent works. */
function onLastRun(name: string, applies: (run: Run) => boolean, act: (run: Run) => unknown): Action {
  const fitting = () => (project.working ? [] : (project.transcript?.runs.slice(-1) ?? []).filter(applies));
  return { menu: "Thread", name, when: () => fitting().length > 0, run: () => fitting().forEach(act) };
}

const unfinishedTurn = ({ turns }: Run) => turns.find((turn) => !turn.task && turn.ending?.outcome !== "finished");
const undoOnOffer = () => notices.list.findLast((notice) => notice.undo)?.undo;

/** The one list behind the palette, the shortcuts, their sheet and the native menu. */
export const ACTIONS: Action[] = [
  { menu: "File", name: "New thread", key: "n", slash: "new", run: () => openThread(undefined) },
  { menu: "File", name: "Open project", key: "o", run: pickProject },
  { menu: "File", name: "Agents", slash: "agents", run: () => dialogs.show({ type: "agents" }) },
  {
    menu: "File",
    name: "Trust this folder’s agent configuration",
    when: () => !!trust.current?.items.length,
    run: () => dialogs.show({ type: "trust" }),
  },
  { menu: "File", name: "Settings", key: ",", slash: "settings", run: () => dialogs.show({ type: "settings" }) },

  {
    menu: "Thread",
    name: "Stop",
    key: ".",
    when: () => project.working && !project.elsewhere,
    run: () => project.stop(),
  },
  onLastRun(
    "Resume",
    (run) => !run.errand && !run.result?.success,
    (run) => resume(run, unfinishedTurn(run)),
  ),
  onLastRun(
    "Edit and retry the last message",
    (run) => run.isEditable,
    (run) => composer.edit(run),
  ),
  { menu: "Thread", name: "Undo the deleting or archiving", when: () => !!undoOnOffer(), run: () => undoOnOffer()?.() },
  { menu: "Thread", name: "Find in thread", key: "f", slash: "find", when: inThread, run: () => find.show() },
  {
    menu: "Thread",
    name: "Go to the open approval, or the end",
    key: "j",
    when: inThread,
    run: () => jump.toCardOrEnd(),
  },
  { menu: "Thread", name: "Go to the message field", key: "l", run: () => composer.focus() },
  { menu: "Thread", name: "Attach files", when: () => composer.mode !== "review", run: pickAttachments },

  ...MODE_ORDER.map(
    (mode, index): Action => ({
      menu: "Mode",
      name: `${MODES[mode].name} mode`,
      key: String(index + 1),
      slash: mode,
      run: () => (composer.mode = mode),
    }),
  ),

  { menu: "View", name: "Show or hide the threads", key: "b", run: () => layout.toggleSidebar() },
  { menu: "View", name: "Show or hide the side column", key: "d", when: inThread, run: () => side.toggle() },

  ...CHANGE_ACTIONS,
  ...HISTORY_ACTIONS,
  { menu: "File", name: "Quit", key: "q", run: quit },

  { menu: "Help", name: "Command palette", key: "k", run: () => dialogs.show({ type: "palette" }) },
  { menu: "Help", name: "Keyboard shortcuts", key: "/", slash: "help", run: () => dialogs.show({ type: "shortcuts" }) },
  { menu: "Help", name: "Copy diagnostics", run: copyDiagnostics },
  { menu: "Help", name: "Open the demo", when: () => !window.__TERCET__.demo, run: openDemo },
];

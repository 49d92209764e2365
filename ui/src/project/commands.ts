import { composer } from "../composer/composer.svelte";
import { MODE_ORDER, MODES } from "../composer/modes";
import { openProject } from "../host";
import { layout } from "../layout/layout.svelte";
import { notices } from "../notices/notices.svelte";
import type { Action } from "../palette/action";
import { side } from "../side/side.svelte";
import { dialogs } from "./dialogs.svelte";
import { project } from "./project.svelte";

export function openThread(threadId: string | undefined) {
  project.open(threadId);
  layout.drawerOpen = false;
  composer.focus();
}

const inThread = () => !!project.threadId;

/** The one list behind the palette, the shortcuts, their sheet and the native menu. */
export const ACTIONS: Action[] = [
  { menu: "File", name: "New thread", key: "n", run: () => openThread(undefined) },
  { menu: "File", name: "Open project", key: "o", run: () => notices.attempt(openProject(null)) },
  { menu: "File", name: "Settings", key: ",", run: () => dialogs.show({ type: "settings" }) },

  { menu: "Thread", name: "Stop", key: ".", when: () => project.working, run: () => project.stop() },
  { menu: "Thread", name: "Go to the message field", key: "l", run: () => composer.focus() },

  ...MODE_ORDER.map(
    (mode, index): Action => ({
      menu: "Mode",
      name: `${MODES[mode].name} mode`,
      key: String(index + 1),
      run: () => (composer.mode = mode),
    }),
  ),

  { menu: "View", name: "Show or hide the threads", key: "b", run: () => layout.toggleSidebar() },
  { menu: "View", name: "Show or hide the side column", key: "d", when: inThread, run: () => side.toggle() },
];

/** The actions that have a shortcut, by its key. */
export const COMMANDS: Record<string, () => unknown> = Object.fromEntries(
  ACTIONS.flatMap(({ key, when, run }) => (key ? [[key, () => when?.() !== false && run()]] : [])),
);

import { composer } from "../composer/composer.svelte";
import { openProject } from "../host";
import { layout } from "../layout/layout.svelte";
import { notices } from "../notices/notices.svelte";
import { side } from "../side/side.svelte";
import { dialogs } from "./dialogs.svelte";
import { project } from "./project.svelte";

export function openThread(threadId: string | undefined) {
  project.open(threadId);
  layout.drawerOpen = false;
  composer.focus();
}

/** By the key that is pressed with Ctrl, or Command on macOS. */
export const COMMANDS = {
  n: () => openThread(undefined),
  o: () => notices.attempt(openProject(null)),
  ",": () => dialogs.show({ type: "settings" }),
  ".": () => project.stop(),
  l: () => composer.focus(),
  b: () => layout.toggleSidebar(),
  d: () => project.threadId && side.toggle(),
  "1": () => (composer.mode = "ask"),
  "2": () => (composer.mode = "fix"),
  "3": () => (composer.mode = "review"),
  "4": () => (composer.mode = "compare"),
  "5": () => (composer.mode = "delegate"),
};

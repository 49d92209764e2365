import { chord, hasCommandKey, isMac, meanings } from "../components/keys";
import type { MenuEntry } from "../host/protocol";
import { notices } from "../notices/notices.svelte";

const MENUS = ["File", "Thread", "Mode", "Changes", "View", "Help"] as const;
const SHIFT = isMac ? "⇧" : "Shift ";

/** Something that the user can do from anywhere in the window. */
export interface Action {
  menu: (typeof MENUS)[number];
  name: string;
  /** Pressed with Ctrl, or Command on macOS. A capital letter stands for Shift as well. */
  key?: string;
  /** Its name after "/" in the composer, if it is offered there. */
  slash?: string;
  /** Whether it can be done now. */
  when?: () => boolean;
  /** A promise that it returns may reject with a `Failure`, which is shown. */
  run: () => unknown;
}

export const isAvailable = (action: Action) => action.when?.() ?? true;

export const shortcutOf = ({ key }: Action) => key && chord(/[A-Z]/.test(key) ? `${SHIFT}${key}` : key.toUpperCase());

export async function perform(action: Action | undefined) {
  if (action && isAvailable(action)) await notices.attempt((async () => action.run())());
}

/** Performs the action whose shortcut was pressed. */
export function onShortcut(actions: Action[], event: KeyboardEvent) {
  if (!hasCommandKey(event) || event.defaultPrevented) return;
  // By Shift, since Caps Lock changes the letter too.
  const keys = meanings(event).map((key) => (event.shiftKey ? key.toUpperCase() : key));
  const [action] = keys.flatMap((key) => actions.filter((action) => action.key === key));
  if (!action) return;
  event.preventDefault();
  perform(action);
}

export const byMenu = (actions: Action[]) =>
  MENUS.map((menu) => ({ menu, actions: actions.filter((action) => action.menu === menu) }));

export const menuEntries = (actions: Action[]): MenuEntry[] =>
  byMenu(actions).flatMap(({ menu, actions }) =>
    actions.map((action) => ({ menu, name: action.name, key: action.key, enabled: isAvailable(action) })),
  );

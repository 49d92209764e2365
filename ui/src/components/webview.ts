// Where a webview would not behave as a desktop app does.

import { hasCommandKey, isTyping, meanings } from "./keys";

/** WebKitGTK keeps a field's history, but binds no key to it. */
function undoInField(event: KeyboardEvent) {
  const key = isTyping(event) && hasCommandKey(event) && meanings(event).at(-1);
  if (key !== "z" && key !== "y") return;
  event.preventDefault();
  document.execCommand(key === "y" || event.shiftKey ? "redo" : "undo");
}

/** With nothing to copy or paste, the menu would offer Back, Forward and Reload. */
function skipBrowserMenu(event: MouseEvent) {
  if (!isTyping(event) && getSelection()?.isCollapsed) event.preventDefault();
}

export function behaveAsApp() {
  addEventListener("keydown", undoInField);
  addEventListener("contextmenu", skipBrowserMenu);
}

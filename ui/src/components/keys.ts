export const isMac = navigator.userAgent.includes("Mac");

/** How a shortcut with Ctrl, or Command on macOS, is written. */
export const chord = (key: string) => (isMac ? `⌘${key}` : `Ctrl ${key}`);

export const hasCommandKey = (event: KeyboardEvent) => (isMac ? event.metaKey : event.ctrlKey) && !event.altKey;

/** WebKit ends a composition before its Enter arrives, and then marks the key only by code 229. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

export const isSendKey = (event: KeyboardEvent) => event.key === "Enter" && !event.shiftKey && !isComposing(event);

/** The key in lower case, if it was pressed alone and outside a text field. */
export function bareKey(event: KeyboardEvent): string | undefined {
  const typing = (event.target as Element).matches("textarea, input:not([type=checkbox], [type=radio])");
  return typing || event.ctrlKey || event.metaKey || event.altKey ? undefined : event.key.toLowerCase();
}

export const focusOnMount = (element: HTMLElement) => element.focus();

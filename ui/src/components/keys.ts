export const isMac = navigator.userAgent.includes("Mac");

/** How a shortcut with Ctrl, or Command on macOS, is written. */
export const chord = (key: string) => (isMac ? `⌘${key}` : `Ctrl ${key}`);

export const hasCommandKey = (event: KeyboardEvent) => (isMac ? event.metaKey : event.ctrlKey) && !event.altKey;

/** WebKit ends a composition before its Enter arrives, and then marks the key only by code 229. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

export const isSendKey = (event: KeyboardEvent) => event.key === "Enter" && !event.shiftKey && !isComposing(event);

export const isTyping = ({ target }: Event) =>
  target instanceof Element && target.matches("textarea, input:not([type=checkbox], [type=radio])");

const MARKS: Record<string, string> = { Comma: ",", Period: ".", Slash: "/" };

/** What a key may stand for, in lower case: itself, and its place on layouts such as the Russian and the French. */
export function meanings({ key, code }: KeyboardEvent): string[] {
  const goesByPlace = key > "~" || code.startsWith("Digit");
  const place = goesByPlace && (MARKS[code] ?? /^(?:Key|Digit)(.)$/.exec(code)?.[1]);
  return [key, ...(place ? [place] : [])].map((meaning) => meaning.toLowerCase());
}

/** The key in lower case, if it was pressed alone and outside a text field. */
export function bareKey(event: KeyboardEvent): string | undefined {
  return isTyping(event) || event.ctrlKey || event.metaKey || event.altKey ? undefined : meanings(event).at(-1);
}

export const focusOnMount = (element: HTMLElement) => element.focus();

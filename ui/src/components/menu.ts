export interface MenuItem {
  label: string;
  /** A second, dim line. For a disabled item, the reason. */
  note?: string;
  /** Set on every item of a choice, and on none of a list of actions. */
  checked?: boolean;
  disabled?: boolean;
  /** Starts a new section with this title. */
  heading?: string;
  /** Shows this agent's dot before the label. */
  agent?: string;
  onselect: () => void;
}

const GAP = 4;
const MARGIN = 8;

/** Puts a popup below its anchor, or above when there is more room there, and keeps it in the window. */
export function place(popup: HTMLElement, anchor: HTMLElement) {
  const { top, bottom, left } = anchor.getBoundingClientRect();
  const below = innerHeight - bottom - GAP - MARGIN;
  const above = top - GAP - MARGIN;
  const goesDown = popup.scrollHeight <= below || below >= above;
  popup.style.maxHeight = `${goesDown ? below : above}px`;
  popup.style.top = goesDown ? `${bottom + GAP}px` : "auto";
  popup.style.bottom = goesDown ? "auto" : `${innerHeight - top + GAP}px`;
  popup.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - popup.offsetWidth - MARGIN))}px`;
}

/** Where an arrow, Home or End key leads among `count` items, wrapping round. */
export function stepIndex(key: string, index: number, count: number): number | undefined {
  if (key === "ArrowDown" || key === "ArrowRight") return (index + 1) % count;
  if (key === "ArrowUp" || key === "ArrowLeft") return (Math.max(index, 0) + count - 1) % count;
  if (key === "Home") return 0;
  if (key === "End") return count - 1;
  return undefined;
}

/** Moves the focus among the elements that match inside the event's target, and returns the one reached. */
export function stepFocus(event: KeyboardEvent & { currentTarget: HTMLElement }, selector: string) {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)];
  const index = stepIndex(event.key, items.indexOf(document.activeElement as HTMLElement), items.length);
  if (index === undefined) return undefined;
  event.preventDefault();
  items[index]?.focus();
  return items[index];
}

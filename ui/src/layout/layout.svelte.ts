import { innerWidth } from "svelte/reactivity/window";
import { MIN_WIDTH_FOR_COLUMNS, side } from "../side/side.svelte";

export interface Range {
  value: number;
  min: number;
  max: number;
}

const MIN = { sidebar: 180, conversation: 380, side: 320 };
const MAX_SIDEBAR = 420;
const DEFAULT_SIDEBAR = 236;
const DEFAULT_SIDE_SHARE = 0.36;
const MIN_WIDTH_FOR_THREE = 960;

type Column = "sidebar" | "side";

const storedWidth = (column: Column) => Number(localStorage.getItem(`${column}-width`)) || undefined;

function range(wanted: number, min: number, max: number): Range {
  return { value: Math.round(Math.max(min, Math.min(wanted, max))), min, max };
}

/** The three columns. Where they do not fit, the sidebar becomes a drawer, and then the side column a cover. */
class Layout {
  drawerOpen = $state(false);
  #sidebarHidden = $state(false);
  readonly #wanted = $state({ sidebar: storedWidth("sidebar"), side: storedWidth("side") });

  readonly #width = $derived(innerWidth.current ?? 0);
  readonly #sidebarFits = $derived(this.#width >= (side.open ? MIN_WIDTH_FOR_THREE : MIN_WIDTH_FOR_COLUMNS));
  readonly sidebarDocked = $derived(this.#sidebarFits && !this.#sidebarHidden);
  readonly sideCovers = $derived(side.open && this.#width < MIN_WIDTH_FOR_COLUMNS);

  readonly sidebar = $derived.by(() => {
    const room = this.#width - MIN.conversation - (side.open ? MIN.side : 0);
    return range(this.#wanted.sidebar ?? DEFAULT_SIDEBAR, MIN.sidebar, Math.min(MAX_SIDEBAR, room));
  });

  readonly side = $derived.by(() => {
    const room = this.#width - MIN.conversation - (this.sidebarDocked ? this.sidebar.value : 0);
    const share = this.sidebarDocked ? DEFAULT_SIDE_SHARE : 0.5;
    return range(this.#wanted.side ?? this.#width * share, MIN.side, room);
  });

  resize(column: Column, width: number) {
    const { value } = range(width, this[column].min, this[column].max);
    this.#wanted[column] = value;
    localStorage.setItem(`${column}-width`, String(value));
  }

  toggleSidebar() {
    if (this.#sidebarFits) this.#sidebarHidden = !this.#sidebarHidden;
    else this.drawerOpen = !this.drawerOpen;
  }
}

export const layout = new Layout();

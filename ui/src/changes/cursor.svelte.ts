import type { Hunk } from "../host/protocol";
import { type Files, IGNORED_GROUP } from "./files.svelte";
import type { Spot } from "./layout";
import { type Line, placeOf } from "./lines";
import type { Row } from "./rows";

/** A file, a hunk in it, or lines from `anchor` to `place`. */
export interface Position {
  path: string;
  hunk?: number;
  place?: number;
  anchor?: number;
}

export const holds = (row: Row, place: number) =>
  row.type === "lines" && row.cells.some((cells) => cells.some((line) => line && placeOf(line) === place));

/** What the keyboard acts on. */
export class Cursor {
  readonly #files: Files;
  #position = $state.raw<Position>();

  constructor(files: Files) {
    this.#files = files;
  }

  /** In a folded file, that is the file itself. */
  readonly at = $derived.by((): Position | undefined => {
    const section = this.#position && this.#files.section(this.#position.path);
    return section && (section.folded ? { path: section.key } : this.#position);
  });

  readonly hunk = $derived.by((): Hunk | undefined => {
    const { at } = this;
    return at && this.#files.diff(at.path)?.hunks.find(({ id }) => id === at.hunk);
  });

  set(position: Position) {
    this.#position = position;
  }

  isOn(path: string, hunk?: number): boolean {
    return this.at?.path === path && this.at.hunk === hunk && (hunk !== undefined || this.at.place === undefined);
  }

  selects(path: string, line: Line): boolean {
    if (this.at?.path !== path || this.at.place === undefined) return false;
    const { place, anchor = place } = this.at;
    return Math.min(place, anchor) <= placeOf(line) && placeOf(line) <= Math.max(place, anchor);
  }

  /** The selected lines, or else the hunk's from its first change to its last. */
  lines(): Line[] {
    if (!this.at) return [];
    const { path, place, hunk } = this.at;
    const stretches = this.#files.stretches(path);
    if (place !== undefined) return stretches.flatMap(({ lines }) => lines.filter((line) => this.selects(path, line)));
    const lines = stretches.find((stretch) => hunk !== undefined && stretch.hunk?.id === hunk)?.lines ?? [];
    const changed = (line: Line) => line.kind !== "context";
    return lines.slice(lines.findIndex(changed), lines.findLastIndex(changed) + 1);
  }

  /** The row of the list that shows the cursor. */
  spot(): Spot | undefined {
    if (!this.at) return undefined;
    const { path, place } = this.at;
    if (place === undefined) return { section: path, row: this.hunk && `hunk ${this.hunk.id}` };
    return { section: path, row: this.#files.section(path)?.rows.find((row) => holds(row, place))?.key };
  }

  selectLine(path: string, line: Line, hunk: Hunk | undefined, extend: boolean) {
    const anchor = extend && this.at?.path === path ? (this.at.anchor ?? this.at.place) : undefined;
    this.set({ path, hunk: hunk?.id, place: placeOf(line), anchor });
  }

  /** Opens a file and goes to a line of its new text, or to the nearest that the diff shows. */
  async goTo(path: string, number?: number) {
    if (this.#files.ignored.some((file) => file.path === path)) this.#files.setOpen(IGNORED_GROUP, true);
    this.#files.setOpen(path, true);
    this.set({ path });
    await this.#files.fetch([path]);
    if (number === undefined) return;
    const entries = this.#entries(path).filter(({ line }) => line.kind !== "removed");
    const entry = entries.findLast(({ line }) => line.new <= number) ?? entries[0];
    if (entry) this.selectLine(path, entry.line, entry.hunk, false);
  }

  /** To the next or the previous hunk. A file that shows none is a stop of its own. */
  async stepHunk(step: 1 | -1) {
    if (!this.at) return;
    const { path, place } = this.at;
    const stretches = this.#files.section(path)?.folded ? [] : this.#files.stretches(path);
    const own = stretches.find(({ hunk }) => hunk && hunk.id === this.at?.hunk)?.lines[0];
    const here = own ? placeOf(own) : (place ?? 0);
    const beyond = stretches.filter(({ hunk, lines: [top] }) => hunk && top && (placeOf(top) - here) * step > 0);
    const next = beyond.at(step > 0 ? 0 : -1)?.hunk;
    if (next) return this.set({ path, hunk: next.id });

    const section = this.#neighbour(step);
    if (!section) return;
    if (!section.folded && section.file) await this.#files.fetch([section.key]);
    const hunk = section.folded ? undefined : this.#files.diff(section.key)?.hunks.at(step > 0 ? 0 : -1);
    this.set({ path: section.key, hunk: hunk?.id });
  }

  stepFile(step: 1 | -1) {
    const section = this.#neighbour(step);
    if (section) this.set({ path: section.key });
  }

  /** To the next or the previous line, and past a file's ends to a file's name. */
  stepLine(step: 1 | -1, extend: boolean) {
    if (!this.at) return;
    const { path, place } = this.at;
    const entries = this.#files.section(path)?.folded ? [] : this.#entries(path);
    const start = place === undefined ? this.lines()[0] : undefined;
    const index = entries.findIndex(({ line }) => placeOf(line) === (start ? placeOf(start) : place));
    const entry = entries[start && step > 0 ? index : index + step];
    if (entry) this.selectLine(path, entry.line, entry.hunk, extend);
    else if (!extend && step < 0 && index === 0) this.set({ path });
    else if (!extend) this.stepFile(step);
  }

  #entries(path: string) {
    return this.#files.stretches(path).flatMap(({ hunk, lines }) => lines.map((line) => ({ hunk, line })));
  }

  #neighbour(step: 1 | -1) {
    const { sections } = this.#files;
    return sections[sections.findIndex(({ key }) => key === this.at?.path) + step];
  }
}

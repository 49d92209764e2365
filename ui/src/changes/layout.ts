export interface Sized {
  key: string;
  /** A guess, used until the item has been measured. */
  height: number;
}

/** A head that stays in view while its rows scroll past. */
export interface Section<Row extends Sized = Sized> extends Sized {
  rows: Row[];
}

/** A section's head, or one of its rows. */
export interface Spot {
  section: string;
  row?: string;
}

export interface Placed<S extends Section> {
  section: S;
  top: number;
  /** Where each row starts below `top`, and last where the section ends. */
  starts: number[];
  height: number;
}

/** Where everything in a list of sections sits. Items are known by key, so rows may come and go anywhere. */
export class Layout<S extends Section> {
  readonly placed: Placed<S>[];
  readonly height: number;

  /** `measured` holds heights by section and then by row. A head's row is undefined. */
  constructor(sections: S[], measured: Map<string, Map<string | undefined, number>>) {
    let top = 0;
    this.placed = sections.map((section) => {
      const known = measured.get(section.key);
      let height = known?.get(undefined) ?? section.height;
      const starts = [height];
      for (const row of section.rows) {
        height += known?.get(row.key) ?? row.height;
        starts.push(height);
      }
      top += height;
      return { section, top: top - height, starts, height };
    });
    this.height = top;
  }

  /** The sections that reach into a range of pixels, each with its rows that do. */
  between(from: number, to: number): (Placed<S> & { rows: { row: S["rows"][number]; start: number }[] })[] {
    return this.placed
      .filter(({ top, height }) => top < to && top + height > from)
      .map((placed) => {
        const rows = [];
        const first = placed.starts.findIndex((start) => placed.top + start > from);
        for (let index = Math.max(first - 1, 0); ; index += 1) {
          const [row, start] = [placed.section.rows[index], placed.starts[index]];
          if (!row || start === undefined || placed.top + start >= to) break;
          rows.push({ row, start });
        }
        return { ...placed, rows };
      });
  }

  /** A spot's pixels, and how much of the viewport's top its section's head covers. */
  find(spot: Spot): { top: number; bottom: number; covered: number } | undefined {
    const placed = this.placed.find(({ section }) => section.key === spot.section);
    if (!placed) return undefined;
    const { top, starts, section } = placed;
    const head = starts[0] ?? 0;
    if (spot.row === undefined) return { top, bottom: top + head, covered: 0 };
    const index = section.rows.findIndex((row) => row.key === spot.row);
    const [start, end] = [starts[index], starts[index + 1]];
    if (start === undefined || end === undefined) return undefined;
    return { top: top + start, bottom: top + end, covered: head };
  }

  /** How far what was on screen in `before` has moved, judged by the first item that is still there. */
  shiftSince(before: Layout<S>, from: number, to: number): number {
    for (const { section, top, rows } of before.between(from, to)) {
      const spots = rows.map(({ row, start }): [string | undefined, number] => [row.key, top + start]);
      if (top >= from) spots.unshift([undefined, top]);
      for (const [row, was] of spots) {
        const now = this.find({ section: section.key, row });
        if (now) return now.top - was;
      }
    }
    return 0;
  }
}

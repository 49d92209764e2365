import type { FileDiff, Finding, Hunk, LineComment } from "../host/protocol";
import { type Cells, type Line, numberLines, numberOn, pairLines } from "./lines";

export const LINE_HEIGHT = 20;
/** Lines are mounted a block at a time, and coloured a passage at a time. */
const BLOCK = 16;
const PASSAGE = 8 * BLOCK;

/** Unchanged lines that the diff leaves out, numbered as in the new text. */
export interface Gap {
  first: number;
  last: number;
}

export type Note = { type: "comment"; comment: LineComment } | { type: "finding"; finding: Finding };

type Body =
  | { type: "hunk"; hunk: Hunk; gap?: Gap; startsFile: boolean }
  | { type: "lines"; cells: Cells[]; passage: Cells[]; hunk?: Hunk }
  | { type: "tail"; gap: Gap }
  | { type: "facts" }
  | { type: "pending" }
  | Note;

/** One item of the list. `height` is a guess, used until the row has been measured. */
export type Row = Body & { key: string; height: number };

/** Lines that are shown together: a hunk's own, or context that the user asked for. */
export interface Stretch {
  head?: Row;
  hunk?: Hunk;
  lines: Line[];
}

/** The file's diff from top to bottom. `context` holds the expanded lines, by their number in the new text. */
export function stretchesOf(diff: FileDiff, context: ReadonlyMap<number, string>): Stretch[] {
  const stretches: Stretch[] = [];
  let [first, shift] = [1, 0];
  const unchanged = (from: number, to: number): Line[] =>
    Array.from({ length: Math.max(to - from + 1, 0) }, (_, index) => {
      const number = from + index;
      return { kind: "context", text: context.get(number) ?? "", old: number + shift, new: number };
    });
  const shrink = (last: number): Gap => {
    const gap = { first, last };
    while (gap.first <= last && context.has(gap.first)) gap.first += 1;
    while (gap.last >= gap.first && context.has(gap.last)) gap.last -= 1;
    return gap;
  };

  for (const hunk of diff.hunks) {
    const lines = numberLines(hunk);
    const [top, bottom] = [lines[0], lines.at(-1)];
    if (!top || !bottom) continue;
    const left = shrink(top.new - 1);
    const gap = left.first <= left.last ? left : undefined;
    const startsFile = first === 1;
    const head: Row = { type: "hunk", key: `hunk ${hunk.id}`, height: 32, hunk, gap, startsFile };
    const belowHead = startsFile && !gap ? first : left.last + 1;
    stretches.push({ lines: unchanged(first, Math.min(left.first, belowHead) - 1) });
    shift = top.old - top.new;
    stretches.push({ head, lines: unchanged(belowHead, top.new - 1) }, { hunk, lines });
    first = bottom.new + (bottom.kind === "removed" ? 0 : 1);
    shift = bottom.old + (bottom.kind === "added" ? 0 : 1) - first;
  }
  if (stretches.length === 0) return stretches;

  const gap = shrink(diff.newLineCount);
  stretches.push({ lines: unchanged(first, gap.first - 1) });
  if (gap.first <= gap.last) {
    const head: Row = { type: "tail", key: "tail", height: 24, gap };
    stretches.push({ head, lines: unchanged(gap.last + 1, diff.newLineCount) });
  }
  return stretches;
}

/** The rows below a file's name. A note follows its line, or else the nearest line above it. */
export function rowsOf(stretches: Stretch[], notes: Note[], split: boolean): Row[] {
  const after = Map.groupBy(notes, (note) => lineAbove(stretches, note));
  const rows = (after.get(undefined) ?? []).map(noteRow);
  for (const { head, hunk, lines } of stretches) {
    if (head) rows.push(head);
    const all = split ? pairLines(lines) : lines.map((line) => [line]);
    for (let start = 0; start < all.length; start += PASSAGE) {
      const passage = all.slice(start, start + PASSAGE);
      let from = 0;
      passage.forEach((cells, index) => {
        const here = after.size ? [...new Set(cells)].flatMap((line) => (line && after.get(line)) || []) : [];
        const end = index + 1;
        if (here.length === 0 && end % BLOCK !== 0 && end < passage.length) return;
        rows.push(linesRow(passage.slice(from, end), passage, hunk), ...here.map(noteRow));
        from = end;
      });
    }
  }
  return rows;
}

function linesRow(cells: Cells[], passage: Cells[], hunk?: Hunk): Row {
  const top = cells[0]?.find((line) => line);
  const key = `lines ${top?.old} ${top?.new}`;
  return { type: "lines", key, height: cells.length * LINE_HEIGHT, cells, passage, hunk };
}

export function noteKey(note: Note): string {
  return note.type === "comment" ? `comment ${note.comment.id}` : `finding ${note.finding.id}`;
}

function noteRow(note: Note): Row {
  return { ...note, key: noteKey(note), height: 76 };
}

function lineAbove(stretches: Stretch[], note: Note): Line | undefined {
  const wanted = note.type === "comment" ? note.comment.lastLine : (note.finding.line ?? 0);
  const oldSide = note.type === "comment" && note.comment.oldSide;
  const fits = (line: Line) => (numberOn(line, oldSide) ?? Number.POSITIVE_INFINITY) <= wanted;
  return stretches.findLast(({ lines }) => lines.some(fits))?.lines.findLast(fits);
}

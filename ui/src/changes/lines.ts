import type { DiffLine, Hunk, LineComment } from "../host/protocol";

/** A diff line with its number on each side. On a side that lacks it, the number is the next line's. */
export interface Line extends DiffLine {
  old: number;
  new: number;
}

/** One line on screen: a single cell when unified, the old and the new cell when side by side. */
export type Cells = (Line | undefined)[];

/** A line's place in its file's diff. It grows down the diff, and stays put when context is expanded. */
export function placeOf(line: Line): number {
  return line.old + line.new;
}

/** The number that a line has on one side, if it is there at all. */
export function numberOn(line: Line, oldSide: boolean): number | undefined {
  if (oldSide) return line.kind === "added" ? undefined : line.old;
  return line.kind === "removed" ? undefined : line.new;
}

export function numberLines(hunk: Pick<Hunk, "oldStart" | "newStart" | "lines">): Line[] {
  let old = Math.max(hunk.oldStart, 1);
  let fresh = Math.max(hunk.newStart, 1);
  return hunk.lines.map((line) => {
    const numbered = { ...line, old, new: fresh };
    if (line.kind !== "added") old += 1;
    if (line.kind !== "removed") fresh += 1;
    return numbered;
  });
}

/** Sets each run of removed lines beside the added lines that follow it. */
export function pairLines(lines: Line[]): Cells[] {
  const pairs: Cells[] = [];
  let unanswered = 0;
  for (const line of lines) {
    if (line.kind === "removed") {
      pairs.push([line, undefined]);
      continue;
    }
    const waiting = line.kind === "added" ? pairs[unanswered] : undefined;
    if (waiting) {
      waiting[1] = line;
      unanswered += 1;
    } else {
      unanswered = pairs.push([line.kind === "context" ? line : undefined, line]);
    }
  }
  return pairs;
}

/** Where a comment on these lines points: at the new text, unless they were all removed. */
export function commentSpan(lines: Line[]): Omit<LineComment, "id" | "path" | "text"> | undefined {
  const oldSide = lines.every((line) => line.kind === "removed");
  const quoted = lines.filter((line) => numberOn(line, oldSide) !== undefined);
  const [first, last] = [quoted[0], quoted.at(-1)];
  if (!first || !last) return undefined;
  const side = oldSide ? "old" : "new";
  return { firstLine: first[side], lastLine: last[side], oldSide, quote: quoted.map((line) => line.text).join("\n") };
}

import { expect, test } from "vitest";
import type { FileDiff, Hunk, LineKind } from "../host/protocol";
import { commentSpan, numberLines, pairLines, placeOf } from "./lines";
import { type Note, type Row, rowsOf, stretchesOf } from "./rows";
import { readUnified } from "./unified";

const KINDS: Record<string, LineKind> = { " ": "context", "+": "added", "-": "removed" };

function hunk(id: number, oldStart: number, newStart: number, lines: string[]): Hunk {
  const read = lines.map((line) => ({ kind: KINDS[line.charAt(0)] ?? "context", text: line.slice(1) }));
  return { id, heading: "", oldStart, newStart, state: "undecided", lines: read };
}

const diff: FileDiff = {
  path: "a.txt",
  newLineCount: 14,
  notes: [],
  hunks: [hunk(0, 3, 3, [" c", "-d", "+D", "+E", " f"]), hunk(1, 10, 11, ["-k", " l"])],
};

function describe(row: Row): string {
  if (row.type === "lines") return row.cells.map((cells) => `${cells[0]?.old}/${cells[0]?.new}`).join(" ");
  return "gap" in row && row.gap ? `${row.key}, without ${row.gap.first}-${row.gap.last}` : row.key;
}

const shown = (expanded: number[], notes: Note[] = []) =>
  rowsOf(stretchesOf(diff, new Map(expanded.map((number) => [number, ""]))), notes, false).map(describe);

const comment = (id: string, lastLine: number, oldSide = false): Note => ({
  type: "comment",
  comment: { id, path: "a.txt", firstLine: lastLine, lastLine, oldSide, quote: "", text: "" },
});

test("gaps shrink from either end, and expanded lines get both numbers", () => {
  expect(shown([7, 10, 12])).toEqual([
    "hunk 0, without 1-2",
    "3/3 4/4 5/4 5/5 5/6",
    "6/7",
    "hunk 1, without 8-9",
    "9/10",
    "10/11 11/11",
    "12/12",
    "tail, without 13-14",
  ]);
});

test("a file expanded in full shows each line once and in order", () => {
  const everything = new Map([1, 2, 7, 8, 9, 10, 12, 13, 14].map((number) => [number, ""]));
  const lines = stretchesOf(diff, everything).flatMap((stretch) => stretch.lines);
  const oneTo14 = Array.from({ length: 14 }, (_, index) => index + 1);
  expect(lines.filter(({ kind }) => kind !== "removed").map((line) => line.new)).toEqual(oneTo14);
  expect(lines.filter(({ kind }) => kind !== "added").map((line) => line.old)).toEqual(oneTo14);
  expect(new Set(lines.map(placeOf)).size).toBe(lines.length);
});

test("a note follows its line, or the nearest above, and is never lost", () => {
  expect(shown([], [comment("new", 5), comment("old", 4, true), comment("gap", 8), comment("top", 1)])).toEqual([
    "comment top",
    "hunk 0, without 1-2",
    "3/3 4/4",
    "comment old",
    "5/4 5/5",
    "comment new",
    "5/6",
    "comment gap",
    "hunk 1, without 7-10",
    "10/11 11/11",
    "tail, without 12-14",
  ]);
});

test("side by side, removed lines face the added ones that follow them", () => {
  const lines = numberLines(hunk(0, 1, 1, ["+a", "-b", "-c", "+B", " d", "-e", "+E", "+F"]));
  const pairs = pairLines(lines).map((cells) => cells.map((line) => line?.text ?? "_").join(""));
  expect(pairs).toEqual(["_a", "bB", "c_", "dd", "eE", "_F"]);
});

test("a comment quotes the new text, unless all its lines were removed", () => {
  const lines = numberLines(hunk(0, 7, 9, ["-a", "-b", "+A", " c"]));
  expect(commentSpan(lines)).toEqual({ firstLine: 9, lastLine: 10, oldSide: false, quote: "A\nc" });
  expect(commentSpan(lines.slice(0, 2))).toEqual({ firstLine: 7, lastLine: 8, oldSide: true, quote: "a\nb" });
});

test("an edit is read up to a limit, with CRLF and a missing newline", () => {
  const edit = "@@ -4 +4,2 @@\r\n-a\r\n\\ No newline at end of file\r\n+b\r\n@@ -9 +10 @@\r\n-c\r\n+d\r\n";
  const lines = [
    { kind: "removed", text: "a", old: 4, new: 4, noNewline: true },
    { kind: "added", text: "b", old: 5, new: 4 },
  ];
  expect(readUnified(edit, 2)).toEqual({ hunks: [lines], more: 2 });
});

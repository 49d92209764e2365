import { expect, test } from "vitest";
import type { DiffLine } from "../host/protocol";
import { shownRange, spansOf } from "./spans";

const added = (text: string, ...marks: [number, number][]): DiffLine => ({ kind: "added", text, marks });

test("a word mark may start and end inside syntax tokens", () => {
  const tokens = [{ text: "let", color: "red" }, { text: " x = " }, { text: "300", color: "blue" }];
  expect(spansOf(added("let x = 300;", [2, 5], [10, 11]), tokens, [0, 12])).toEqual([
    { text: "le", color: "red", marked: false },
    { text: "t", color: "red", marked: true },
    { text: " x", marked: true },
    { text: " = ", marked: false },
    { text: "30", color: "blue", marked: false },
    { text: "0", color: "blue", marked: true },
    { text: ";", marked: false },
  ]);
});

test("a very long line is shown around its first change, without splitting a character", () => {
  const line = added(`${"😀".repeat(50_000)}new${"😀".repeat(50_000)}`, [100_000, 100_003]);
  const texts = spansOf(line, [], shownRange(line, 10)).map(({ text }) => text);
  expect(texts).toEqual(["😀😀", "new", "😀"]);
});

test("characters that cannot be seen are spelled out, but not tabs", () => {
  expect(spansOf(added("\ta\u202eb\r"), [], [0, 5])[0]?.text).toBe("\ta‹U+202E›b‹U+000D›");
});

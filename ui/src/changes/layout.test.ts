import { expect, test } from "vitest";
import { Layout } from "./layout";

const section = (key: string, rows: Record<string, number>) => ({
  key,
  height: 10,
  rows: Object.entries(rows).map(([key, height]) => ({ key, height })),
});

test("only rows that reach into the range are listed, by their measured heights", () => {
  const sections = [section("a", { x: 20, y: 20, z: 20 }), section("b", { x: 20 }), section("c", { x: 20 })];
  const layout = new Layout(sections, new Map([["a", new Map([["x", 50]])]]));
  const listed = layout.between(60, 110).map(({ section, rows }) => [section.key, ...rows.map(({ row }) => row.key)]);
  expect(listed).toEqual([["a", "y", "z"], ["b"]]);
  expect(layout.height).toBe(160);
});

test("when a placeholder at the top of the screen is replaced, what was below it stays put", () => {
  const before = new Layout([section("a", { pending: 100 }), section("b", { x: 20 })], new Map());
  const after = new Layout([section("a", { x: 80, y: 80 }), section("b", { x: 20 })], new Map());
  expect(after.shiftSince(before, 90, 140)).toBe(60);
  expect(after.shiftSince(before, 0, 50)).toBe(0);
});

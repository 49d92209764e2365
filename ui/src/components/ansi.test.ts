import { expect, it } from "vitest";
import { parseAnsi, stripAnsi } from "./ansi";

it("turns colour codes into the theme's colours", () => {
  const spans = parseAnsi("\x1b[1;31mFAIL\x1b[m <b>\x1b[48;5;1;38;5;46mok\x1b[38;2;250;200;0m!");
  expect(spans.map(({ text, color, bold }) => [text, color, bold])).toEqual([
    ["FAIL", "var(--red)", true],
    [" <b>", undefined, false],
    ["ok", "var(--green)", false],
    ["!", "var(--amber)", false],
  ]);
});

it("drops links, cursor moves and a code that is cut short", () => {
  expect(stripAnsi("\x1b]8;;https://example.com\x07a\x1b]8;;\x1b\\\x1b[2K\x1b(Bb\x1b[3")).toBe("ab");
});

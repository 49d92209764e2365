import { describe, expect, it } from "vitest";
import tokens from "./tokens.css?raw";

const WCAG_AA = 4.5;

const [light = "", dark = ""] = tokens.split("@media");

function luminance(hex: string): number {
  const [red = 0, green = 0, blue = 0] = (hex.match(/\w\w/g) ?? []).map((pair) => {
    const share = Number.parseInt(pair, 16) / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

describe.each([
  ["light", light],
  ["dark", dark],
])("the %s theme", (_, css) => {
  const luminances = [...css.matchAll(/--([\w-]+): #(\w{6});/g)].map(([, name = "", hex = ""]) => ({
    name,
    shade: luminance(hex) + 0.05,
  }));
  const named = (pattern: RegExp) => luminances.filter(({ name }) => pattern.test(name));

  it.each([
    [/^(text|dim|accent|green|red|amber|agent-.*)$/, /^(bg|sidebar|raised|popup)$/],
    [/^(text|dim|amber)$/, /^selected$/],
    [/^(text|syntax-.*)$/, /^(bg|raised|(added|removed)-(bg|mark))$/],
    [/^on-accent$/, /^(accent|red)$/],
  ])("keeps %s readable on %s", (inks, papers) => {
    const pairs = named(inks).flatMap((ink) => named(papers).map((paper) => [ink, paper] as const));
    const faint = pairs.filter(([ink, paper]) => Math.max(ink.shade / paper.shade, paper.shade / ink.shade) < WCAG_AA);
    expect(pairs).not.toEqual([]);
    expect(faint.map(([ink, paper]) => `${ink.name} on ${paper.name}`)).toEqual([]);
  });
});

// A terminal's colour codes become spans of plain text. Every other escape sequence is dropped.

export interface Span {
  text: string;
  color?: string;
  bold?: boolean;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: escape sequences start with one
const ESCAPE = /\x1b(?:\[([0-?]*)[ -/]*([@-~]|$)|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)/g;

/** By a colour's number, the theme's colour that is nearest and can be read in both themes. */
const COLORS = ["dim", "red", "green", "amber", "accent", "syntax-keyword", "syntax-string", "text"];

/** The bits of the eight basic colours stand for red, green and blue. */
function nearest(channels: number[]): number {
  const half = (Math.max(...channels) + Math.min(...channels)) / 2;
  return channels.reduce((bits, channel, place) => bits | (Number(channel > half) << place), 0);
}

/** Takes the rest of a code of the 256 or of all colours from `codes`. */
function extended(codes: number[]): number {
  if (codes.shift() === 2) return nearest(codes.splice(0, 3));
  const number = codes.shift() ?? 0;
  if (number < 16) return number % 8;
  return number > 231 ? 0 : nearest([36, 6, 1].map((step) => Math.floor((number - 16) / step) % 6));
}

function restyle(before: Omit<Span, "text">, parameters: string): Omit<Span, "text"> {
  let { color, bold } = before;
  const codes = parameters.split(/[;:]/, 32).map(Number);
  for (let code = codes.shift(); code !== undefined; code = codes.shift()) {
    if (code === 0 || code === 39) color = undefined;
    if (code === 0 || code === 1 || code === 22) bold = code === 1;
    if (code === 48) extended(codes);
    const isBasic = (code >= 30 && code <= 37) || (code >= 90 && code <= 97);
    if (isBasic || code === 38) color = `var(--${COLORS[isBasic ? code % 10 : extended(codes)]})`;
  }
  return { color, bold };
}

export function parseAnsi(text: string): Span[] {
  const spans: Span[] = [];
  let [style, end] = [{}, 0];
  for (const { 0: sequence, 1: parameters = "", 2: kind, index } of text.matchAll(ESCAPE)) {
    spans.push({ text: text.slice(end, index), ...style });
    if (kind === "m") style = restyle(style, parameters);
    end = index + sequence.length;
  }
  spans.push({ text: text.slice(end), ...style });
  return spans.filter((span) => span.text);
}

export const stripAnsi = (text: string) => text.replace(ESCAPE, "");

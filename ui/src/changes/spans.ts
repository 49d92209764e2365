import type { Token } from "../highlight";
import type { DiffLine } from "../host/protocol";

export interface Span extends Token {
  /** Part of a changed word. */
  marked: boolean;
}

/** Controls, zero-width spaces and direction overrides, which could make code read as something it is not. */
const UNSEEN = /[^\P{Cc}\t]|[\u200b\u202a-\u202e\u2066-\u2069\ufeff]/gu;

const spellOut = (character: string) => `‹U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`;

/** The part of a line to show, `reach` units at most. In a long line it takes in the first changed word. */
export function shownRange({ text, marks }: DiffLine, reach: number): [number, number] {
  const change = marks?.[0]?.[0] ?? 0;
  const from = Math.max(0, Math.min(change - Math.floor(reach / 2), text.length - reach));
  const whole = (index: number) => ((text.codePointAt(index - 1) ?? 0) > 0xffff ? index + 1 : index);
  return [whole(from), whole(Math.min(from + reach, text.length))];
}

/** Cuts a range of a line wherever a syntax colour or a word mark starts or ends. */
export function spansOf({ text, marks = [] }: DiffLine, tokens: Token[], [from, to]: [number, number]): Span[] {
  const spans: Span[] = [];
  let [token, tokenStart, mark] = [0, 0, 0];
  const tokenEnd = () => tokenStart + (tokens[token]?.text.length ?? Number.POSITIVE_INFINITY);
  for (let at = from; at < to; ) {
    for (; tokenEnd() <= at; token += 1) tokenStart = tokenEnd();
    while ((marks[mark]?.[1] ?? to) <= at) mark += 1;
    const [markStart, markEnd] = marks[mark] ?? [to, to];
    const marked = markStart <= at;
    const end = Math.min(to, tokenEnd(), marked ? markEnd : markStart);
    const piece = text.slice(at, end).replace(UNSEEN, spellOut);
    const [color, last] = [tokens[token]?.color, spans.at(-1)];
    if (last && last.color === color && last.marked === marked) last.text += piece;
    else spans.push({ text: piece, color, marked });
    at = end;
  }
  return spans;
}

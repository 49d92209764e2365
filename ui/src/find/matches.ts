// Most rows are not in the page, and folds hide more, so matches are counted in the transcript.

import { stripAnsi } from "../components/ansi";
import { subjectOf } from "../conversation/describe";
import { parseBlocks, plainText } from "../markdown/parse";
import { project } from "../project/project.svelte";
import type { ToolCall } from "../transcript/call.svelte";
import type { Row } from "../transcript/run.svelte";
import type { Item } from "../transcript/turn.svelte";

export const MAX_MATCHES = 5000;

/** A text as it is shown, and the folds that it is inside. */
interface Place {
  text: string;
  folds: { open: boolean }[];
}

export interface Match {
  row: Row;
  /** Which of its row's matches it is. */
  nth: number;
  /** Those that hide any of the row's matches. */
  folds: { open: boolean }[];
}

export const patternOf = (query: string) => new RegExp(query.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"), "giu");

const rendered = new WeakMap<object, { source: string; text: string }>();

function proseOf(item: { text: string }): string {
  const known = rendered.get(item);
  if (known?.source === item.text) return known.text;
  const text = parseBlocks(item.text)
    .map(({ node }) => plainText(node))
    .join("\n");
  rendered.set(item, { source: item.text, text });
  return text;
}

function inCall(call: ToolCall, outer: Place["folds"]): Place[] {
  if (call.hidden) return [];
  const { action, output, error = "" } = call;
  const folds = [...outer, call];
  const diffs = action.edits.map(({ diff }) => diff.replace(/^(?:(?:@@|---|\+\+\+) .*|[-+ ])/gm, ""));
  const printed = diffs.length > 0 && call.state === "done" ? "" : output;
  const subject = subjectOf(action, call.name, (path) => project.relative(path));
  return [
    { text: subject, folds: subject === action.command ? folds : outer },
    ...diffs.map((text) => ({ text, folds })),
    ...call.children.flatMap((child) => inCall(child, folds)),
    { text: stripAnsi(output.includes(error) ? printed : `${printed}\n${error}`), folds },
  ];
}

function inItem(item: Item): Place[] {
  switch (item.type) {
    case "text":
      return [{ text: proseOf(item), folds: [] }];
    case "thinking":
      return [{ text: proseOf(item), folds: [item] }];
    case "steer":
      return [{ text: item.text, folds: [] }];
    case "notice":
      return [{ text: item.message, folds: [] }];
    case "plan":
      return item.steps.map(({ text }) => ({ text, folds: [] }));
    case "tools":
      return item.calls.flatMap((call) => inCall(call, [item]));
    case "job":
      return item.turn.items.flatMap(inItem);
    default:
      return [];
  }
}

function inRow(row: Row): Place[] {
  if (row.type === "message") return [{ text: row.run.prompt, folds: [row.run.wholePrompt] }];
  if (row.type === "notice") return [{ text: row.message, folds: [] }];
  if (row.type === "item") return inItem(row.item);
  return row.type === "columns" ? row.turns.flatMap((turn) => turn.items.flatMap(inItem)) : [];
}

export function findMatches(rows: Row[], query: string): Match[] {
  const [pattern, matches] = [patternOf(query), [] as Match[]];
  for (const row of query ? rows : []) {
    const [first, folds] = [matches.length, [] as Place["folds"]];
    for (const place of inRow(row)) {
      const count = Math.min(place.text.match(pattern)?.length ?? 0, MAX_MATCHES - matches.length);
      if (count > 0) folds.push(...place.folds);
      for (let made = 0; made < count; made++) matches.push({ row, nth: matches.length - first, folds });
    }
    if (matches.length === MAX_MATCHES) break;
  }
  return matches;
}

/** The matches in a row's text, which may run across elements. Only what is marked as findable counts. */
export function rangesIn(row: Element, query: string): Range[] {
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  const nodes: { node: Node; start: number }[] = [];
  let text = "";
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.parentElement?.closest("[data-find]")?.getAttribute("data-find") !== "yes") continue;
    nodes.push({ node, start: text.length });
    text += node.textContent;
  }
  let at = 0;
  const locate = (offset: number, isEnd: boolean): [Node, number] => {
    while ((nodes[at + 1]?.start ?? Number.POSITIVE_INFINITY) <= offset - Number(isEnd)) at++;
    return [nodes[at]?.node ?? row, offset - (nodes[at]?.start ?? offset)];
  };
  return [...text.matchAll(patternOf(query))].slice(0, MAX_MATCHES).map(({ 0: found, index }) => {
    const range = new Range();
    range.setStart(...locate(index, false));
    range.setEnd(...locate(index + found.length, true));
    return range;
  });
}

// A block that grows without end is cut into pieces, so that only its last one is parsed and drawn again.

import type { Block, Node } from "./parse";

/** In characters. A shorter block stays whole. */
export const LONG = 4000;
/** Each piece of a table has a head and column widths of its own, so a table is cut like the pages of a book. */
const TABLE_ROWS = 100;
/** The end of a paragraph may yet turn out to be the head of a table. */
const OPEN_END = 1000;

export interface Cut {
  offset: number;
  /** Put before the rest, it opens the block again. */
  lead: string;
}

export function offsetOfLine(text: string, line: number): number {
  const lineEnd = /\r\n?|\n/g;
  for (let passed = 0; passed < line; passed++) lineEnd.exec(text);
  return lineEnd.lastIndex;
}

/** Where the block whose text is `source` can be cut, whatever follows. Its last line or item may still change kind. */
export function findCut({ tokens, firstLine }: Block, source: string): Cut | undefined {
  const [opening] = tokens;
  if (!opening?.map || source.length < LONG) return undefined;
  const atLine = (line: number | undefined, leadLines: number) =>
    line === undefined || line - firstLine <= leadLines
      ? undefined
      : { offset: offsetOfLine(source, line - firstLine), lead: source.slice(0, offsetOfLine(source, leadLines)) };
  const partsAt = (level: number) => tokens.filter((token) => token.level === level && token.nesting >= 0);

  switch (opening.type) {
    case "fence":
      return atLine(opening.map[1] - 2, 1);
    case "bullet_list_open":
    case "ordered_list_open":
    case "blockquote_open":
      return atLine(partsAt(1).at(-2)?.map?.[0], 0);
    case "table_open":
      return atLine(partsAt(2).slice(1, -1)[TABLE_ROWS]?.map?.[0], 2);
    case "paragraph_open": {
      const start = source.slice(0, -OPEN_END);
      const before = /^.+\n(?=\p{L})/su.exec(start) ?? /^.+[ 。](?=\p{L})/su.exec(start);
      return before ? { offset: before[0].length, lead: "" } : undefined;
    }
    default:
      return undefined;
  }
}

/** Makes `node` go on from the piece before it. Code stays one node, which takes that piece's place. */
export function continuing(before: Node, node: Node): Node {
  if (typeof before === "string" || typeof node === "string") return node;
  if (before.type === "code" && node.type === "code") {
    const pieces = [...(before.pieces ?? [before.code]), node.code];
    return { ...node, code: `${before.code}\n${node.code}`, pieces };
  }
  if (before.type !== "element" || node.type !== "element") return node;
  const start = node.tag === "ol" ? (before.attributes?.start ?? 1) + before.children.length : undefined;
  return { ...node, continues: true, attributes: { start } };
}

/** All pieces of the block that `node` is a piece of. */
export function piecesOf(node: Node, blocks: Node[]): Node[] {
  const continues = (block: Node | undefined) => typeof block === "object" && "continues" in block;
  let first = blocks.indexOf(node);
  if (first < 0) return [node];
  let end = first + 1;
  while (continues(blocks[first])) first--;
  while (continues(blocks[end])) end++;
  return blocks.slice(first, end);
}

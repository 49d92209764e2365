import remend from "remend";
import { type Node, parseBlocks } from "./parse";

/** More text can still join the last block to the one before it, as "2" becomes "2. item". */
const UNSETTLED_BLOCKS = 2;

const MENDS = { linkMode: "text-only", htmlTags: false, katex: false } as const;

function offsetOfLine(text: string, line: number): number {
  const lineEnd = /\r\n?|\n/g;
  for (let passed = 0; passed < line; passed++) lineEnd.exec(text);
  return lineEnd.lastIndex;
}

/** Parses a growing text. Only its last blocks are parsed again, and the others keep their identity. */
export class MarkdownStream {
  #settled: Node[] = [];
  #settledText = "";

  /** While `growing`, closes the emphasis that the last block has opened so far. */
  parse(text: string, growing: boolean): Node[] {
    if (!text.startsWith(this.#settledText)) [this.#settled, this.#settledText] = [[], ""];
    const tail = text.slice(this.#settledText.length);
    const blocks = parseBlocks(tail);

    const settling = blocks.splice(0, blocks.length - UNSETTLED_BLOCKS);
    if (settling.length > 0) {
      for (const block of settling) this.#settled.push(block.node);
      this.#settledText += tail.slice(0, offsetOfLine(tail, blocks[0]?.firstLine ?? 0));
    }

    const last = blocks.at(-1);
    if (growing && last && typeof last.node === "object" && last.node.type === "element") {
      const mended = remend(tail.slice(offsetOfLine(tail, last.firstLine)), MENDS);
      blocks.splice(-1, 1, ...parseBlocks(mended));
    }
    return [...this.#settled, ...blocks.map((block) => block.node)];
  }
}

import remend from "remend";
import { continuing, findCut, LONG, offsetOfLine } from "./cut";
import { type Block, type Node, parseBlocks } from "./parse";

/** More text can still join the last block to the one before it, as "2" becomes "2. item". */
const UNSETTLED_BLOCKS = 2;
/** In characters. Blocks are handed out in parts of about this size, so that a frame need not visit each. */
const PART = 12_000;

const MENDS = { linkMode: "text-only", htmlTags: false, katex: false } as const;

const isCode = (node: Node | undefined) => typeof node === "object" && node.type === "code";

/** A text that only grows. Only its end is parsed again, and the nodes and parts before that keep their identity. */
class Reading {
  text = "";
  readonly #parts: Node[][] = [];
  #lastPart: Node[] = [];
  #lastPartStart = 0;
  /** How much of the text is in the parts. */
  #settled = 0;
  /** Set while the rest of the text begins inside a block that was cut. */
  #cut: { lead: string; piece: Node } | undefined;

  parse(text: string, growing: boolean): Node[][] {
    // A text that comes whole is read in steps too, which double while nothing settles.
    for (let end = this.text.length + LONG; end < text.length; end += Math.max(LONG, end - this.#settled)) {
      this.#settle(text.slice(0, end));
    }
    this.text = text;
    const { blocks, lastSource } = this.#settle(text);
    const last = blocks.at(-1)?.node;
    if (growing && typeof last === "object" && last.type === "element") {
      const mended = remend(lastSource, MENDS);
      if (mended !== lastSource) blocks.splice(-1, 1, ...parseBlocks(mended));
    }
    const end = [...this.#lastPart, ...this.#nodesOf(blocks)];
    return end.length > 0 ? [...this.#parts, end] : [...this.#parts];
  }

  /** Returns the blocks that may still change, and the text of the last. */
  #settle(text: string): { blocks: Block[]; lastSource: string } {
    const source = (this.#cut?.lead ?? "") + text.slice(this.#settled);
    const blocks = parseBlocks(source);
    const startOf = (block: Block | undefined) => offsetOfLine(source, block?.firstLine ?? 0);
    const inText = (offset: number) => text.length - source.length + offset;

    const last = blocks.at(-1);
    const lastSource = source.slice(startOf(last));
    const cut = last && findCut(last, lastSource);
    if (cut) {
      const nodes = this.#nodesOf([...blocks.slice(0, -1), ...parseBlocks(lastSource.slice(0, cut.offset))]);
      const piece = nodes.at(-1) ?? "";
      this.#add(isCode(piece) ? nodes.slice(0, -1) : nodes, inText(startOf(last) + cut.offset));
      this.#cut = { lead: cut.lead, piece };
      return this.#settle(text);
    }
    const settling = blocks.splice(0, blocks.length - UNSETTLED_BLOCKS);
    if (settling.length > 0) {
      this.#add(this.#nodesOf(settling), inText(startOf(blocks[0])));
      this.#cut = undefined;
    }
    return { blocks, lastSource };
  }

  #nodesOf(blocks: Block[]): Node[] {
    return blocks.map(({ node }, index) => (index === 0 && this.#cut ? continuing(this.#cut.piece, node) : node));
  }

  #add(nodes: Node[], end: number) {
    this.#lastPart.push(...nodes);
    this.#settled = end;
    if (nodes.length === 0 || end - this.#lastPartStart < PART) return;
    this.#parts.push(this.#lastPart);
    [this.#lastPart, this.#lastPartStart] = [[], end];
  }
}

/** Parses the text of a reply each time that it has changed. */
export class MarkdownStream {
  #reading = new Reading();

  /** Returns the blocks, in parts. While `growing`, closes the emphasis that the last block has opened so far. */
  parse(text: string, growing: boolean): Node[][] {
    if (!text.startsWith(this.#reading.text)) this.#reading = new Reading();
    return this.#reading.parse(text, growing);
  }
}

// Markdown becomes a tree of known elements and plain strings. No step makes HTML from text.

import MarkdownIt, { type Token } from "markdown-it";
import { splitFileLinks, type Target, targetOf, wholeFileLink } from "./links";

export type Node =
  | string
  | {
      type: "element";
      tag: string;
      children: Node[];
      attributes?: { start?: number; style?: string };
      continues?: true;
    }
  | { type: "void"; tag: "br" | "hr" }
  | { type: "task"; done: boolean }
  | { type: "link"; target: Target; children: Node[] }
  | { type: "code"; language: string; code: string; pieces?: string[] };

export interface Block {
  node: Node;
  /** Counted from 0. */
  firstLine: number;
  tokens: Token[];
}

// A reference's definition may lie in a block that was parsed earlier, so references stay text.
const markdown = new MarkdownIt({ html: false, linkify: true }).disable("reference");
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

const element = (tag: string, children: Node[]): Node => ({ type: "element", tag, children });

function linkTo(target: Target | undefined, children: Node[]): Node {
  return target ? { type: "link", target, children } : element("span", children);
}

function leaf(token: Token, inLink: boolean): Node[] {
  switch (token.type) {
    case "inline":
      return tree(token.children ?? []);
    case "fence":
    case "code_block":
      return [
        { type: "code", language: token.info.trim().split(/\s/)[0] ?? "", code: token.content.replace(/\n$/, "") },
      ];
    case "code_inline": {
      const code = element("code", [token.content]);
      const target = inLink ? undefined : wholeFileLink(token.content);
      return [target ? linkTo(target, [code]) : code];
    }
    case "image":
      // Loading it would tell its server that it was seen, and whatever its address carries.
      return [linkTo(targetOf(String(token.attrGet("src"))), [`Image: ${token.content || token.attrGet("src")}`])];
    case "hr":
      return [{ type: "void", tag: "hr" }];
    case "softbreak":
    case "hardbreak":
      return [{ type: "void", tag: "br" }];
    default:
      if (inLink) return [token.content];
      return splitFileLinks(token.content).map(({ text, target }) => (target ? linkTo(target, [text]) : text));
  }
}

function container(token: Token, children: Node[]): Node {
  if (token.type === "link_open") return linkTo(targetOf(String(token.attrGet("href"))), children);
  // A list's first number and a table cell's alignment, both written by the parser.
  const [start, style] = [token.attrGet("start"), token.attrGet("style")];
  const attributes = { start: start === null ? undefined : Number(start), style: style?.toString() };
  return { type: "element", tag: token.tag, children, attributes };
}

/** Takes the box off the start of a list item's text. */
function taskMark(inline: Token): Node[] {
  const [first] = inline.children ?? [];
  const box = /^\[[ xX]\] /.exec(inline.content)?.[0];
  if (!box || !first?.content.startsWith(box)) return [];
  first.content = first.content.slice(box.length);
  return [{ type: "task", done: box !== "[ ] " }];
}

/** The words of a node, as they are shown. */
export function plainText(node: Node): string {
  if (typeof node === "string") return node;
  if (node.type === "code") return node.code;
  return "children" in node ? node.children.map(plainText).join("") : "";
}

function tree(tokens: Token[]): Node[] {
  const root: Node[] = [];
  const open = [root];
  let inLink = false;
  for (const [index, token] of tokens.entries()) {
    if (token.hidden) continue;
    const siblings = open.at(-1) ?? root;
    if (token.type === "inline" && tokens[index - 2]?.type === "list_item_open") siblings.push(...taskMark(token));
    if (token.tag === "a") inLink = token.nesting === 1;
    if (token.nesting === 0) for (const node of leaf(token, inLink)) siblings.push(node);
    else if (token.nesting === -1) open.pop();
    else {
      const children: Node[] = [];
      siblings.push(container(token, children));
      open.push(children);
    }
  }
  return root;
}

export function parseBlocks(text: string): Block[] {
  const tokens = markdown.parse(text, {});
  const starts = tokens.flatMap((token, index) => (token.level === 0 && token.nesting >= 0 ? index : []));
  return tree(tokens).map((node, index) => {
    const own = tokens.slice(starts[index], starts[index + 1]);
    return { node, firstLine: own[0]?.map?.[0] ?? 0, tokens: own };
  });
}

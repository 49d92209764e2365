// A reply may have hundreds of thousands of nodes, and Svelte's blocks would take kilobytes for each.

import { openLink, request } from "../host";
import { notices } from "../notices/notices.svelte";
import type { Node } from "./parse";

/** What each element shows. */
const shown = new WeakMap<ChildNode, Exclude<Node, string>>();

/** Whether something in it needs a component, and so cannot be drawn here. */
export function holdsComponent(node: Node): boolean {
  if (typeof node === "string" || node.type === "void" || node.type === "link") return false;
  return node.type !== "element" || node.tag === "table" || node.children.some(holdsComponent);
}

function follow(event: Event) {
  const link = shown.get(event.currentTarget as Element);
  if (link?.type !== "link" || (event instanceof KeyboardEvent && event.key !== "Enter")) return;
  const { target } = link;
  if (target.type === "web") notices.attempt(openLink(target.url));
  else notices.attempt(request({ type: "open_in_editor", path: target.path, line: target.line }));
}

const kindOf = (node: Node | undefined) => (typeof node !== "object" ? "text" : "tag" in node ? node.tag : node.type);

function make(node: Node): ChildNode {
  if (typeof node === "string") return document.createTextNode(node);
  if ("tag" in node) return document.createElement(node.tag);
  // With no `href`, the webview has nothing to prefetch or to navigate to.
  const link = document.createElement("span");
  link.setAttribute("role", "link");
  return Object.assign(link, { className: "link", tabIndex: 0, onclick: follow, onkeydown: follow });
}

function update(drawn: ChildNode, node: Node) {
  if (typeof node === "string") {
    if (drawn.nodeValue !== node) drawn.nodeValue = node;
    return;
  }
  if (shown.get(drawn) === node) return;
  shown.set(drawn, node);
  const element = drawn as HTMLElement;
  if (node.type === "link") {
    element.title = node.target.type === "web" ? node.target.url : `Open ${node.target.path} in your editor`;
  } else if (node.type === "element") {
    const { start = 1, style = "" } = node.attributes ?? {};
    if (element instanceof HTMLOListElement && element.start !== start) element.start = start;
    if (style || element.hasAttribute("style")) element.style.cssText = style;
    element.toggleAttribute("data-continues", node.continues === true);
  }
  if ("children" in node) draw(element, node.children);
}

/** Makes `nodes` the content of `parent`. What is there already stays, and with it a selection. */
function draw(parent: Element, nodes: Node[]) {
  let next = parent.firstChild;
  for (const node of nodes) {
    if (next && kindOf(shown.get(next)) === kindOf(node)) {
      update(next, node);
      next = next.nextSibling;
    } else {
      const made = make(node);
      update(made, node);
      parent.insertBefore(made, next);
    }
  }
  while (next?.nextSibling) next.nextSibling.remove();
  next?.remove();
}

/** An attachment. */
export const drawing = (nodes: Node[]) => (parent: Element) => draw(parent, nodes);

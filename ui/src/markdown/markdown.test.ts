import { fireEvent, render } from "@testing-library/svelte";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { highlight } from "../highlight";
import { openLink, request } from "../host";
import Markdown from "./Markdown.svelte";
import { parseBlocks, plainText } from "./parse";
import { MarkdownStream } from "./stream";

vi.mock("../host", () => ({ openLink: vi.fn(async () => {}), request: vi.fn(async () => {}) }));
vi.mock("../highlight", () => ({ highlight: vi.fn(async () => undefined) }));

const show = (text: string, foldReport = false) => render(Markdown, { text, foldReport }).container;
const linksIn = (page: Element) => [...page.querySelectorAll("[role=link]")];

beforeEach(() => vi.clearAllMocks());

describe("what an agent writes", () => {
  it("shows a task list's boxes, and other brackets as text", () => {
    const page = show("- [x] Parse\n- [ ] Test\n- [y] Other\n\n[ ] Outside");
    expect([...page.querySelectorAll(".task")].map((box) => box.getAttribute("aria-label"))).toEqual(["Done", "To do"]);
    expect(page.textContent).toBe("ParseTest[y] Other[ ] Outside");
  });

  it.each([
    "<script>alert(1)</script>",
    '<img src="x" onerror="alert(1)">',
    '<a href="https://example.com" style="position:fixed">a</a>',
    "<iframe></iframe><svg onload=alert(1)>",
  ])("stays text: %s", (html) => {
    const page = show(html);
    expect(page.textContent).toBe(html);
    expect(page.querySelector("script, img, a, iframe, svg")).toBeNull();
  });

  it("loads no image and holds no address that the webview could follow", () => {
    const page = show(
      "![chart](https://example.com/a.png?secret=1) ![](data:image/png;base64,AAAA) <https://example.com>",
    );
    expect(page.querySelector("img, [src], [href]")).toBeNull();
    expect(page.textContent).toContain("Image: chart");
  });

  it.each([
    "javascript:alert(1)",
    "JaVaScRiPt:alert(1)",
    "file:///etc/passwd",
    "vscode://x",
    "mailto:a@b.c",
    "//host/share",
  ])("makes no link of %s", (address) => expect(linksIn(show(`[a](${address}) <${address}>`))).toEqual([]));

  it("opens web links through the host, and shows where they lead", async () => {
    const [link] = linksIn(show("[docs](https://example.com/a)"));
    expect(link?.getAttribute("title")).toBe("https://example.com/a");
    await fireEvent.click(link as Element);
    expect(openLink).toHaveBeenCalledWith("https://example.com/a");
  });

  it("opens a file at its line", async () => {
    const page = show(
      "See src/a.rs:52, `lib/b.ts:7:3` and [c](/my%20app/c.py#L9), not example.com:8080 or 10.0.0.1:80.",
    );
    for (const link of linksIn(page)) await fireEvent.click(link);
    expect(vi.mocked(request).mock.calls.flat()).toEqual([
      { type: "open_in_editor", path: "src/a.rs", line: 52 },
      { type: "open_in_editor", path: "lib/b.ts", line: 7 },
      { type: "open_in_editor", path: "/my app/c.py", line: 9 },
    ]);
  });

  it("gains no spaces around its marks, and keeps those of its code", () => {
    expect(show("a**b**`c`[d](https://e.com).").textContent).toBe("abcd.");
    expect(show("```rust\nfn a() {\n    b\n}\n```").querySelector("pre")?.textContent).toBe("fn a() {\n    b\n}");
  });

  it("folds a reviewer's report, and no other JSON", () => {
    const text = 'Use:\n```json\n{"a": 1}\n```\nSo:\n```json\n{"findings": []}\n```';
    const codeIn = (page: Element) => [...page.querySelectorAll("pre")].map((code) => code.textContent);
    expect(codeIn(show(text, true))).toEqual(['{"a": 1}']);
    expect(codeIn(show(text))).toHaveLength(2);
  });
});

describe("a stream of Markdown", () => {
  const PIECES = [
    "Text **bold**",
    "# Title",
    "1. one",
    "2. two",
    "- item",
    "  more",
    "```js",
    "```",
    "> quote",
    "| a | b |",
    "|---|---|",
    "---",
    "    code",
    "",
    "",
    "",
  ];

  function seeded(seed: number) {
    let state = seed;
    return (below: number) => {
      state = (state * 48271) % 2147483647;
      return state % below;
    };
  }

  it("ends as the whole text would, however it is cut", () => {
    for (let seed = 1; seed <= 200; seed++) {
      const random = seeded(seed);
      const text = Array.from({ length: 20 }, () => PIECES[random(PIECES.length)]).join(seed % 2 ? "\n" : "\r\n");
      const stream = new MarkdownStream();
      for (let end = 0; end < text.length; end += 1 + random(8)) stream.parse(text.slice(0, end), true);
      expect(stream.parse(text, false).flat(), JSON.stringify(text)).toEqual(
        parseBlocks(text).map((block) => block.node),
      );
    }
  });

  it("does not parse settled blocks again", () => {
    const stream = new MarkdownStream();
    const [first] = stream.parse("One\n\nTwo\n\nThree", true).flat();
    expect(stream.parse("One\n\nTwo\n\nThree\n\nFour", true).flat()[0]).toBe(first);
  });

  it("colours a finished code block once, while the text after it grows", async () => {
    const start = "```js\nlet a;\n```\nThen";
    const { rerender } = render(Markdown, { text: start, growing: true });
    for (const more of [" one", " one two"]) await rerender({ text: start + more });
    expect(highlight).toHaveBeenCalledTimes(1);
  });

  it("forgets text that was taken back", () => {
    const stream = new MarkdownStream();
    stream.parse("One\n\nTwo\n\nThree\n\nFour", true);
    expect(stream.parse("Other", false).flat()).toEqual(parseBlocks("Other").map((block) => block.node));
  });

  it("shows unfinished emphasis without its marks", () => {
    expect(render(Markdown, { text: "It is **very", growing: true }).container.textContent).toBe("It is very");
  });
});

describe("a very long block", () => {
  const lines = (line: (number: number) => string) =>
    Array.from({ length: 1000 }, (_, number) => line(number)).join("");
  const CODE = lines((number) => (number % 7 ? `  let value_${number} = 1;\n` : "\n"));
  const TABLE = `| a | b |\n|---|--:|\n${lines((number) => `| row ${number} | **a cell** |\n`)}`;
  const LIST = lines((number) => `1. Item ${number} with **a mark**\n`);
  const BLOCKS = {
    code: `\`\`\`rust\n${CODE}\`\`\``,
    list: LIST,
    quote: lines((number) => `> Paragraph ${number} of it\n>\n`),
    lines: lines((number) => `Line ${number} of a paragraph\n`),
    words: lines((number) => `${number}. some more words `).slice(3),
  };

  function streamed(text: string, step: number) {
    const stream = new MarkdownStream();
    for (let end = 0; end < text.length; end += step) stream.parse(text.slice(0, end), true);
    return stream.parse(text, false).flat();
  }

  it.each(Object.entries(BLOCKS))("keeps its words and its kind when it is cut: %s", (name, block) => {
    for (const lineEnd of ["\n", "\r\n"]) {
      const text = `Before\n\n${block}\n\n# After\n\nOne\n\nTwo`.replaceAll("\n", lineEnd);
      const whole = parseBlocks(text).map(({ node }) => node);
      for (const nodes of [streamed(text, 331), streamed(text, text.length)]) {
        const isContinued = (node: unknown) => Object(node).continues === true;
        const words = (nodes: typeof whole) => nodes.map(plainText).join("").replaceAll(" ", "");
        const kinds = (nodes: typeof whole) => nodes.map((node) => Object(node).tag);
        expect(words(nodes)).toBe(words(whole));
        expect(kinds(nodes.filter((node) => !isContinued(node)))).toEqual(kinds(whole));
        expect(nodes.some(isContinued)).toBe(name !== "code");
      }
    }
  });

  it("shows every line of its code in one box", () => {
    const [box, other] = show(BLOCKS.code).querySelectorAll("pre");
    expect(box?.querySelectorAll(".piece").length).toBeGreaterThan(2);
    expect([box?.textContent, other]).toEqual([CODE, undefined]);
  });

  it("numbers its items on", () => {
    const lists = [...show(LIST).querySelectorAll("ol")];
    const numbers = lists.flatMap((list) => [...list.children].map((_, index) => list.start + index));
    expect(lists.length).toBeGreaterThan(2);
    expect(numbers).toEqual(Array.from({ length: 1000 }, (_, index) => index + 1));
  });

  it("is copied as one table from any of its pieces", async () => {
    const writeText = vi.fn(async () => {});
    vi.stubGlobal("navigator", { clipboard: { writeText } });
    const buttons = show(`${TABLE}\n| other |\n|---|\n| table |`).querySelectorAll("[title='Copy table']");
    await fireEvent.click(buttons[2] as Element);
    expect(writeText).toHaveBeenCalledWith(`a\tb${lines((number) => `\nrow ${number}\ta cell`)}`);
    vi.unstubAllGlobals();
  });
});

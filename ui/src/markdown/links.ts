export type Target = { type: "web"; url: string } | { type: "file"; path: string; line?: number };

/** `src/a.rs:12`, with an optional column or last line. A host with a port is not one. */
const FILE_AND_LINE =
  /(?<![\w./\\@:-])((?:[A-Z]:\\)?[\w./\\@-]{1,260}\.(?!(?:com|org|net|io|dev|local):)[A-Za-z]\w{0,9}):(\d{1,7})(?:[:-]\d+)?/g;

/** Cuts text into its `path:line` mentions and what lies between them. */
export function splitFileLinks(text: string): { text: string; target?: Target }[] {
  if (!text.includes(":")) return text ? [{ text }] : [];
  const parts: { text: string; target?: Target }[] = [];
  let end = 0;
  for (const { 0: mention, 1: path = "", 2: line, index } of text.matchAll(FILE_AND_LINE)) {
    parts.push({ text: text.slice(end, index) }, { text: mention, target: fileTarget(path, line) });
    end = index + mention.length;
  }
  parts.push({ text: text.slice(end) });
  return parts.filter((part) => part.text);
}

export function wholeFileLink(text: string): Target | undefined {
  const [first, second] = splitFileLinks(text);
  return second ? undefined : first?.target;
}

/** Where a Markdown link may lead: a web page, or a file by its path. Any other scheme leads nowhere. */
export function targetOf(href: string): Target | undefined {
  if (/^https?:\/\//i.test(href)) return { type: "web", url: href };
  const [, path, line] = /^([^:#?]+)(?:(?::|#L)(\d+)[\w:-]*)?$/.exec(href) ?? [];
  if (!path) return undefined;
  try {
    return fileTarget(decodeURIComponent(path), line);
  } catch {
    return undefined;
  }
}

function fileTarget(path: string, line: string | undefined): Target | undefined {
  // On Windows, such a path names another machine.
  if (/^[/\\]{2}/.test(path)) return undefined;
  return { type: "file", path, line: line ? Number(line) : undefined };
}

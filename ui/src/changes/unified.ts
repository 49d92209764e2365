import type { LineKind } from "../host/protocol";
import type { Line } from "./lines";

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@/;
const KINDS: Record<string, LineKind> = { "+": "added", "-": "removed" };

/** Reads hunks in unified format, up to `limit` lines. `more` counts the lines left unread. */
export function readUnified(diff: string, limit: number): { hunks: Line[][]; more: number } {
  const hunks: Line[][] = [];
  let [old, fresh, count] = [1, 1, 0];
  for (const text of diff ? diff.replace(/\r?\n$/, "").split(/\r?\n/) : []) {
    if (text.startsWith("@@")) {
      const header = HUNK_HEADER.exec(text);
      if (header) [old, fresh] = [Math.max(Number(header[1]), 1), Math.max(Number(header[2]), 1)];
      if (count < limit) hunks.push([]);
    } else if (text.startsWith("\\")) {
      const last = hunks.at(-1)?.at(-1);
      if (last && count <= limit) last.noNewline = true;
    } else if (++count <= limit) {
      const kind = KINDS[text.charAt(0)] ?? "context";
      if (hunks.length === 0) hunks.push([]);
      hunks.at(-1)?.push({ kind, text: text.slice(1), old, new: fresh });
      if (kind !== "added") old += 1;
      if (kind !== "removed") fresh += 1;
    }
  }
  return { hunks, more: Math.max(count - limit, 0) };
}

import { plural } from "../format/amounts";
import type { Action, ToolKind } from "../host/protocol";

/** What a call is doing, and what it did. */
const VERBS: Record<ToolKind, [string, string]> = {
  read: ["Reading", "Read"],
  search: ["Searching", "Searched"],
  edit: ["Editing", "Edited"],
  command: ["Running", "Ran"],
  fetch: ["Fetching", "Fetched"],
  mcp: ["Calling", "Called"],
  sub_agent: ["Sub-agent", "Sub-agent"],
  think: ["Noting", "Noted"],
  switch_mode: ["Switching mode", "Switched mode"],
  other: ["Using", "Used"],
};

/** For a call that did not happen, where the past tense would mislead. */
const ATTEMPTS: Partial<Record<ToolKind, string>> = {
  read: "Read",
  search: "Search",
  edit: "Edit",
  command: "Run",
  fetch: "Fetch",
  mcp: "Call",
  switch_mode: "Switch mode",
  other: "Use",
};

export function verbOf({ kind, edits }: Action, tense: "doing" | "done" | "attempt"): string {
  const creates = edits.length > 0 && edits.every((edit) => edit.created);
  const [doing, done] = creates ? ["Creating", "Created"] : VERBS[kind];
  if (tense === "attempt") return creates ? "Create" : (ATTEMPTS[kind] ?? done);
  return tense === "doing" ? doing : done;
}

export function subjectOf(action: Action, toolName: string, relative: (path: string) => string): string {
  const isAboutFiles = (action.kind === "read" || action.kind === "edit") && action.paths.length > 0;
  if (isAboutFiles) return action.paths.map(relative).join(", ");
  return action.command || action.title || toolName;
}

const times = (count: number) => ["once", "twice"][count - 1] ?? `${count} times`;

/** "Read 4 files, searched twice". */
export function summarize(actions: Action[]): string {
  const phrases = [...Map.groupBy(actions, (action) => action.kind)].map(([kind, group]) => {
    const files = plural(new Set(group.flatMap((action) => action.paths)).size || group.length, "file");
    switch (kind) {
      case "read":
        return `read ${files}`;
      case "edit":
        return `edited ${files}`;
      case "search":
        return `searched ${times(group.length)}`;
      case "command":
        return `ran ${plural(group.length, "command")}`;
      case "fetch":
        return `fetched ${plural(group.length, "page")}`;
      case "sub_agent":
        return `started ${plural(group.length, "sub-agent")}`;
      case "think":
        return "made notes";
      case "mcp":
        return `called ${plural(group.length, "MCP tool")}`;
      default:
        return `used ${plural(group.length, "tool")}`;
    }
  });
  const sentence = phrases.join(", ");
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}

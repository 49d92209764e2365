import type { Action } from "../host/protocol";
import type { EventOf } from "./turn.svelte";

/** How much of the end of a tool's output the page holds. */
export const MAX_OUTPUT = 50_000;

/** As a terminal would leave it: a progress bar shows only its last state. */
export const shownOutput = (text: string) => text.replace(/(?<![^\n\r])[^\n\r]*\r(?=[^\n\r])/g, "").slice(-MAX_OUTPUT);

export class ToolCall {
  startedAt: number;
  name: string;
  args: unknown;
  action: Action;
  state = $state<"running" | "done" | "failed" | "blocked" | "unfinished">("running");
  output = $state("");
  error = $state<string>();
  exitCode = $state<number>();
  durationMs = $state(0);
  open = $state(false);
  /** Something else stands in for the call: its approval, its question, its plan or its job. */
  hidden = $state(false);
  /** What a sub-agent did. */
  readonly children = $state<ToolCall[]>([]);

  constructor(event: EventOf<"tool_start">) {
    this.startedAt = event.at;
    this.name = $state(event.toolName);
    this.args = $state.raw(event.args);
    this.action = $state.raw(event.action);
  }
}

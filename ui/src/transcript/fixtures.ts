// Builds events for the tests in this folder.

import type { Action, Outcome, RunResult, StreamEvent } from "../host/protocol";

type Envelope = "seq" | "threadId" | "runId" | "agent" | "at";
type Loose<Event> = Event extends StreamEvent ? Omit<Event, Envelope> & Partial<Pick<Event, Envelope>> : never;
export type Step = Loose<StreamEvent>;

/** Numbers the steps from `first`, a second apart. They belong to the latest `run_start` among them. */
export function numbered(steps: Step[], first = 1): StreamEvent[] {
  let runId = "run";
  return steps.map((step, index) => {
    runId = step.runId ?? runId;
    const seq = first + index;
    return { seq, at: seq * 1000, threadId: "thread", runId, agent: "claude", ...step };
  });
}

export const runStart = (runId = "run"): Step => ({ type: "run_start", runId, prompt: runId, mode: "ask", agents: [] });
export const turnStart = (turnId = "turn", group = 0): Step => ({ type: "turn_start", turnId, role: "ask", group });
export const text = (text: string, turnId = "turn"): Step => ({ type: "text_delta", turnId, text });

export const action = (kind: Action["kind"]): Action => ({ kind, title: kind, paths: [], edits: [] });

export function tool(toolId: string, kind: Action["kind"], parentId?: string): Step {
  return { type: "tool_start", turnId: "turn", toolId, toolName: kind, args: {}, action: action(kind), parentId };
}

export function done(outcome: Outcome = "finished", error?: RunResult["error"]): Step {
  const stats = { durationMs: 0, toolCalls: 0 };
  const success = outcome === "finished";
  return { type: "done", result: { success, outcome, error, text: "", threadId: "thread", stats, changedFiles: [] } };
}

import { describe, expect, it } from "vitest";
import type { Decision, Failure } from "../host/protocol";
import { MAX_OUTPUT } from "./call.svelte";
import { action, done, numbered, runStart, type Step, text, tool, turnStart } from "./fixtures";
import { fold, type Run } from "./run.svelte";
import type { Turn } from "./turn.svelte";

const turnId = "turn";

const runOf = (...steps: Step[]) => numbered([runStart(), ...steps]).reduce(fold, [])[0] as Run;
const turnOf = (...steps: Step[]) => runOf(turnStart(), ...steps).turns[0] as Turn;
const callsOf = (turn: Turn) => turn.items.flatMap((item) => (item.type === "tools" ? [item.calls] : []));

const thinking = (text: string): Step => ({ type: "thinking_delta", turnId, text });
const toolEnd = (toolId: string, success = true): Step => ({ type: "tool_end", turnId, toolId, success, output: "" });
const approvalEnd = (requestId: string, decision?: Decision): Step => ({
  type: "approval_end",
  turnId,
  requestId,
  decision,
});

function approval(requestId: string): Step {
  const permission = {
    toolName: "Bash",
    args: {},
    action: action("command"),
    declaredReadOnly: false,
  };
  return { type: "approval", turnId, requestId, permission };
}

describe("a turn", () => {
  it("keeps only the last state of a progress bar", () => {
    const output = (text: string): Step => ({ type: "tool_output", turnId, toolId: "a", text });
    const [call] = callsOf(turnOf(tool("a", "command"), output("get\r\n10%\r"), output("50%\r100%\nok"))).flat();
    expect(call?.output).toBe("get\r\n100%\nok");
  });

  it("joins deltas, and starts new prose after a tool call", () => {
    const turn = turnOf(thinking("a"), thinking("b"), text("One "), text("two"), tool("t", "read"), text("Three"));
    expect(turn.items).toMatchObject([
      { type: "thinking", text: "ab", startedAt: 3000, endedAt: 5000 },
      { type: "text", text: "One two" },
      { type: "tools" },
      { type: "text", text: "Three" },
    ]);
  });

  it("leaves no doubled text after a retried stream", () => {
    const retry: Step = { type: "error", turnId, message: "Retrying", severity: "warning" };
    const retract: Step = { type: "retract", turnId, text: "Half 🙂 a", thinking: "hm" };
    const turn = turnOf(text("Kept. "), text("Half "), thinking("hm"), text("🙂 a"), retry, retract, text("Whole"));
    expect(turn.items).toMatchObject([{ text: "Kept. " }, { message: "Retrying" }, { text: "Whole" }]);
  });

  it("takes back blank text without touching the prose before it", () => {
    const retract: Step = { type: "retract", turnId, text: "\n\n", thinking: "" };
    expect(turnOf(text("Kept."), tool("t", "read"), text("\n\n"), retract).answer).toBe("Kept.");
  });

  it("keeps reads apart from edits and commands, and nests a sub-agent's calls", () => {
    const steps = [tool("a", "read"), tool("b", "search"), tool("c", "sub_agent"), tool("d", "read", "c")];
    const stretches = callsOf(turnOf(...steps, tool("e", "command")));
    expect(stretches.map((calls) => calls.map((call) => call.name))).toEqual([
      ["read", "search"],
      ["sub_agent", "command"],
    ]);
    expect(stretches[1]?.[0]?.children.map((call) => call.name)).toEqual(["read"]);
  });

  it("updates a call that is announced again", () => {
    const calls = callsOf(turnOf(tool("a", "other"), tool("a", "command"), toolEnd("a"))).flat();
    expect(calls.map((call) => [call.action.kind, call.state])).toEqual([["command", "done"]]);
  });

  it("moves a call under a parent that is named late", () => {
    const stretches = callsOf(turnOf(tool("a", "sub_agent"), tool("b", "read"), tool("b", "read", "a")));
    expect(stretches.map((calls) => calls.map((call) => call.children.length))).toEqual([[1]]);
  });

  it("holds only the end of an endless output", () => {
    const output = (text: string): Step => ({ type: "tool_output", turnId, toolId: "a", text });
    const [call] = callsOf(turnOf(tool("a", "command"), output("x".repeat(MAX_OUTPUT)), output("end"))).flat();
    expect([call?.output.length, call?.output.slice(-4)]).toEqual([MAX_OUTPUT, "xend"]);
  });

  it("keeps a blocked call blocked when it then fails", () => {
    const turn = turnOf(tool("a", "edit"), { type: "blocked", turnId, toolId: "a", what: "Edit" }, toolEnd("a", false));
    expect(callsOf(turn).flat()[0]?.state).toBe("blocked");
  });

  it("waits until its last approval is answered, and keeps only the denial", () => {
    const asked = [approval("one"), approval("two"), approvalEnd("one", { type: "allow" })];
    expect(turnOf(...asked).waiting).toBe(true);
    const turn = turnOf(...asked, approvalEnd("two", { type: "deny", reason: "no" }));
    expect(turn.waiting).toBe(false);
    expect(turn.items).toMatchObject([{ requestId: "two", decision: { reason: "no" } }]);
  });

  it("shows one plan, the latest", () => {
    const plan = (status: "pending" | "completed"): Step => ({
      type: "plan",
      turnId,
      steps: [{ text: "Step", status }],
    });
    expect(turnOf(plan("pending"), text("Busy"), plan("completed")).items).toMatchObject([
      { type: "plan", steps: [{ status: "completed" }] },
      { type: "text" },
    ]);
  });

  it("is closed by the end of an interrupted run", () => {
    const error: Failure = { code: "interrupted", message: "Tercet ended.", hint: "Resume." };
    const turn = turnOf(tool("a", "command"), approval("one"), done("failed", error));
    expect(turn.ending).toMatchObject({ outcome: "failed", error });
    expect([turn.waiting, callsOf(turn).flat()[0]?.state]).toEqual([false, "unfinished"]);
  });
});

describe("a run", () => {
  it("sets the turns of a group side by side, each with its own text", () => {
    const run = runOf(
      turnStart("a"),
      turnStart("b"),
      text("A", "a"),
      text("B", "b"),
      text("a", "a"),
      turnStart("c", 1),
    );
    expect(run.rows.map((row) => row.type)).toEqual(["message", "columns", "head", "foot", "end"]);
    expect(run.turns.map((turn) => turn.answer)).toEqual(["Aa", "B", ""]);
  });

  it("nests a job under its manager, which waits when the job does", () => {
    const job: Step = { type: "turn_start", turnId: "job", role: "fix", group: 1, parent: turnId, task: "Fix it" };
    const run = runOf(turnStart(), job, text("Working", "job"), { ...approval("one"), turnId: "job" });
    expect(run.rows.map((row) => row.type)).toEqual(["message", "head", "item", "foot", "end"]);
    expect(run.turns.map((turn) => [turn.answer, turn.waiting])).toEqual([
      ["", true],
      ["Working", true],
    ]);
  });

  it("keeps its rows while text streams", () => {
    const run = runOf(turnStart(), text("One"));
    const rows = run.rows;
    for (const event of numbered([text(" more")], 4)) run.apply(event);
    expect(run.rows).toBe(rows);
  });
});

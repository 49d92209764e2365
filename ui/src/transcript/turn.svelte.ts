import type {
  Action,
  ChangeSummary,
  Decision,
  Failure,
  Outcome,
  Permission,
  PlanStep,
  Question,
  Role,
  Severity,
  StreamEvent,
  Usage,
} from "../host/protocol";
import { shownOutput, ToolCall } from "./call.svelte";

export type EventOf<Type extends StreamEvent["type"]> = Extract<StreamEvent, { type: Type }>;

/** For each question, the chosen labels or the user's own words. */
export type Answers = string[][];

/** Folds keep their `open` here, since the list unmounts the rows that scroll away. */
export type Item =
  | { type: "text"; text: string }
  | { type: "thinking"; text: string; startedAt: number; endedAt?: number; open: boolean }
  | { type: "tools"; looking: boolean; calls: ToolCall[]; open: boolean }
  | { type: "plan"; steps: PlanStep[] }
  | { type: "notice"; message: string; severity: Severity }
  | { type: "steer"; text: string }
  | { type: "blocked"; what: string }
  | { type: "handoff"; text: string; open: boolean }
  | { type: "job"; turn: Turn }
  | {
      type: "approval";
      requestId: string;
      permission: Permission;
      caution?: string;
      pending: boolean;
      decision?: Decision;
    }
  | { type: "question"; requestId: string; questions: Question[]; pending: boolean; answers?: Answers };

export type ItemOf<Type extends Item["type"]> = Extract<Item, { type: Type }>;

export interface Ending {
  outcome: Outcome;
  durationMs: number;
  error?: Failure;
}

export const isPending = (item: Item): boolean =>
  item.type === "job" ? item.turn.waiting : "pending" in item && item.pending;

const onlyLooks = ({ kind }: Action) => kind === "read" || kind === "search" || kind === "fetch" || kind === "think";

export class Turn {
  readonly id: string;
  readonly agent: string;
  readonly model: string | undefined;
  readonly role: Role;
  readonly startedAt: number;
  /** The copy that it works in, if not in the project. */
  readonly attempt: string | undefined;
  /** What its manager asked of it. */
  readonly task: string | undefined;
  /** The review round that it belongs to. */
  readonly round: number | undefined;
  readonly items = $state<Item[]>([]);
  status = $state<string>();
  checkpoint = $state(false);
  usage = $state.raw<Usage>({});
  changes = $state.raw<ChangeSummary>();
  ending = $state.raw<Ending>();
  hasEdited = false;
  readonly waiting: boolean = $derived(this.items.some(isPending));

  readonly #calls = new Map<string, ToolCall>();

  constructor(id: string, event: EventOf<"turn_start">, round?: number) {
    this.id = id;
    this.agent = event.agent;
    this.model = event.model;
    this.role = event.role;
    this.startedAt = event.at;
    this.attempt = event.attempt;
    this.task = event.task;
    this.round = round;
  }

  get writes(): boolean {
    return this.role === "fix" || this.role === "author";
  }

  get editsProject(): boolean {
    return this.writes && !this.attempt;
  }

  /** The agent has said or done something. */
  get hasBegun(): boolean {
    return this.items.some((item) => item.type !== "notice" && item.type !== "handoff");
  }

  /** The last stretch of prose. */
  get answer(): string {
    return (
      this.items.findLast((item): item is ItemOf<"text"> => item.type === "text" && item.text.trim() !== "")?.text ?? ""
    );
  }

  apply(event: StreamEvent) {
    this.status = undefined;
    const last = this.items.at(-1);
    if (last?.type === "thinking" && event.type !== "thinking_delta") last.endedAt ??= event.at;

    switch (event.type) {
      case "status":
        this.status = event.text;
        break;
      case "checkpoint":
        this.checkpoint = true;
        break;
      case "text_delta":
        if (last?.type === "text") last.text += event.text;
        else this.items.push({ type: "text", text: event.text });
        break;
      case "thinking_delta":
        if (last?.type === "thinking") Object.assign(last, { text: last.text + event.text, endedAt: undefined });
        else this.items.push({ type: "thinking", text: event.text, startedAt: event.at, open: false });
        break;
      case "retract":
        this.#retract("text", event.text.length);
        this.#retract("thinking", event.thinking.length);
        break;
      case "tool_start":
        this.#startCall(event);
        break;
      case "tool_output": {
        const call = this.#calls.get(event.toolId);
        if (call) call.output = shownOutput(call.output + event.text);
        break;
      }
      case "tool_end":
        this.#endCall(event);
        break;
      case "blocked": {
        const call = this.#calls.get(event.toolId ?? "");
        if (call) call.state = "blocked";
        this.items.push({ type: "blocked", what: event.what });
        break;
      }
      case "approval": {
        const { requestId, permission, caution } = event;
        this.items.push({ type: "approval", requestId, permission, caution, pending: true });
        this.#hideCall(permission, true);
        break;
      }
      case "question":
        this.#hideBookkeeping();
        this.items.push({ type: "question", requestId: event.requestId, questions: event.questions, pending: true });
        break;
      case "approval_end":
      case "question_end":
        this.#settle(event);
        break;
      case "plan": {
        this.#hideBookkeeping();
        const plan = this.items.find((item) => item.type === "plan");
        if (plan) plan.steps = event.steps;
        else this.items.push({ type: "plan", steps: event.steps });
        break;
      }
      case "steer":
        this.items.push({ type: "steer", text: event.text });
        break;
      case "handoff":
        this.items.push({ type: "handoff", text: event.text, open: false });
        break;
      case "usage":
        this.usage = event.usage;
        break;
      case "changes":
        this.changes = event.summary;
        break;
      case "error":
        this.items.push({ type: "notice", message: event.message, severity: event.severity });
        break;
      case "turn_end":
        this.usage = event.usage;
        this.end({ outcome: event.outcome, durationMs: event.durationMs, error: event.error });
        break;
    }
  }

  addJob(job: Turn) {
    const task = JSON.stringify(job.task);
    this.#hideLatest((call) => call.state === "running" && String(JSON.stringify(call.args)).includes(task));
    this.items.push({ type: "job", turn: job });
  }

  /** Leaves nothing running or waiting, also when a crash took the events that would have. */
  end(ending: Ending) {
    this.ending ??= ending;
    for (const call of this.#calls.values()) if (call.state === "running") call.state = "unfinished";
    for (const item of this.items) if ("pending" in item) item.pending = false;
  }

  #retract(type: "text" | "thinking", length: number) {
    let left = length;
    while (left > 0) {
      const index = this.items.findLastIndex((item) => item.type === type);
      const item = this.items[index];
      if (!item || !("text" in item)) return;
      if (item.text.length > left) {
        item.text = item.text.slice(0, -left);
        return;
      }
      left -= item.text.length;
      this.items.splice(index, 1);
    }
  }

  #startCall(event: EventOf<"tool_start">) {
    const known = this.#calls.get(event.toolId);
    const call = known ?? new ToolCall(event);
    const parent = this.#calls.get(event.parentId ?? "");
    Object.assign(call, { name: event.toolName, args: event.args, action: event.action });
    this.#calls.set(event.toolId, call);

    if (parent && parent !== call && !parent.children.includes(call)) {
      // An agent may name the parent only when it announces the call again.
      if (known) this.#takeOutOfStretch(call);
      parent.children.push(call);
    } else if (!known) {
      const [last, looking] = [this.items.at(-1), onlyLooks(event.action)];
      if (last?.type === "tools" && last.looking === looking) last.calls.push(call);
      else this.items.push({ type: "tools", looking, calls: [call], open: false });
    }
  }

  #takeOutOfStretch(call: ToolCall) {
    const index = this.items.findLastIndex((item) => item.type === "tools" && item.calls.includes(call));
    const stretch = this.items[index];
    if (stretch?.type !== "tools") return;
    stretch.calls = stretch.calls.filter((other) => other !== call);
    if (stretch.calls.length === 0) this.items.splice(index, 1);
  }

  #endCall({ toolId, success, output, error, exitCode, at }: EventOf<"tool_end">) {
    const call = this.#calls.get(toolId);
    if (!call) return;
    this.hasEdited ||= success && call.action.kind === "edit";
    if (call.state !== "blocked") call.state = success ? "done" : "failed";
    Object.assign(call, { output: shownOutput(output), error, exitCode, durationMs: at - call.startedAt });
  }

  #hideBookkeeping() {
    this.#hideLatest((call) => call.action.kind === "think");
  }

  #hideLatest(matches: (call: ToolCall) => boolean) {
    const call = [...this.#calls.values()].findLast((call) => !call.hidden && matches(call));
    if (call) call.hidden = true;
  }

  #hideCall({ toolId }: Permission, hidden: boolean) {
    const call = this.#calls.get(toolId ?? "");
    if (call) call.hidden = hidden;
  }

  #settle(event: EventOf<"approval_end" | "question_end">) {
    const index = this.items.findLastIndex((item) => "requestId" in item && item.requestId === event.requestId);
    const item = this.items[index];
    if (item?.type === "question" && event.type === "question_end") {
      Object.assign(item, { pending: false, answers: event.answers });
    } else if (item?.type === "approval" && event.type === "approval_end") {
      this.#hideCall(item.permission, !event.decision || event.decision.type === "deny");
      const call = this.#calls.get(item.permission.toolId ?? "");
      // The wait for the user is no part of its time.
      if (call) call.startedAt = event.at;
      // The call's own line already tells that it was allowed.
      if (event.decision?.type === "allow") this.items.splice(index, 1);
      else Object.assign(item, { pending: false, decision: event.decision });
    }
  }
}

import type { AgentChoice, Attachment, Mode, RunResult, Severity, StreamEvent } from "../host/protocol";
import { type EventOf, type Item, Turn } from "./turn.svelte";

type Section = { key: number } & (
  | { type: "round"; round: number; note: string }
  | { type: "notice"; message: string; severity: Severity }
  | { type: "group"; group: number; turns: Turn[] }
);

/** One entry of the conversation's virtual list. */
export type Row = { key: string; run: Run } & (
  | { type: "message" }
  | { type: "round"; round: number; note: string }
  | { type: "notice"; message: string; severity: Severity }
  | { type: "head"; turn: Turn }
  | { type: "item"; turn: Turn; item: Item }
  | { type: "foot"; turn: Turn }
  | { type: "columns"; turns: Turn[] }
  | { type: "end" }
);

export class Run {
  readonly id: string;
  readonly prompt: string;
  readonly attached: string | undefined;
  readonly errand: boolean;
  readonly mode: Mode;
  readonly agents: AgentChoice[];
  readonly turns = $state<Turn[]>([]);
  files = $state.raw<Attachment[]>([]);
  /** A long prompt shows only its start until this is open. */
  readonly wholePrompt = $state({ open: false });
  status = $state<string>();
  result = $state.raw<RunResult>();

  readonly #sections = $state<Section[]>([]);
  #round: number | undefined;

  /** Text that streams into an item leaves this as it is. */
  readonly rows: Row[] = $derived.by(() => [
    { type: "message", key: this.id, run: this },
    ...this.#sections.flatMap((section) => this.#rowsOf(section)),
    { type: "end", key: `${this.id}/end`, run: this },
  ]);

  constructor(event: EventOf<"run_start">) {
    this.id = event.runId;
    this.prompt = event.prompt;
    this.attached = event.attached;
    this.errand = event.errand ?? false;
    this.mode = event.mode;
    this.agents = event.agents;
  }

  /** It is a message of the user's that can be sent again. */
  get isEditable(): boolean {
    return this.mode !== "review" && !this.errand;
  }

  apply(event: StreamEvent) {
    const turn = event.turnId ? this.turns.findLast((turn) => turn.id === event.turnId) : undefined;
    this.status = undefined;
    if (turn) turn.apply(event);
    else if (event.type === "turn_start") this.#startTurn(event);
    else if (event.type === "attachments") this.files = event.files;
    else if (event.type === "status") this.status = event.text;
    else if (event.type === "error") {
      this.#sections.push({ key: event.seq, type: "notice", message: event.message, severity: event.severity });
    } else if (event.type === "round") {
      this.#round = event.round;
      this.#sections.push({ key: event.seq, type: "round", round: event.round, note: event.note });
    } else if (event.type === "done") {
      const { outcome, error } = event.result;
      this.result = event.result;
      for (const turn of this.turns) turn.end({ outcome, error, durationMs: event.at - turn.startedAt });
    }
  }

  /** The agent and model that were asked for, where the turn names the model that answered. */
  choiceOf(turn: Turn): AgentChoice {
    const asked = this.agents.filter((choice) => choice.agent === turn.agent);
    return asked.find((choice) => choice.model === turn.model) ?? asked[0] ?? { agent: turn.agent };
  }

  #startTurn(event: EventOf<"turn_start">) {
    const turn = new Turn(event.turnId ?? this.id, event, this.#round);
    const manager = this.turns.find(({ id }) => id === event.parent);
    this.turns.push(turn);
    if (manager) return manager.addJob(turn);
    const last = this.#sections.findLast((section) => section.type !== "notice");
    if (last?.type === "group" && last.group === event.group) last.turns.push(turn);
    else this.#sections.push({ key: event.seq, type: "group", group: event.group, turns: [turn] });
  }

  #rowsOf(section: Section): Row[] {
    const key = `${this.id}/${section.key}`;
    if (section.type !== "group") return [{ ...section, key, run: this }];
    const [turn, other] = section.turns;
    if (!turn || other || turn.role === "reviewer" || this.mode === "compare")
      return [{ type: "columns", key, run: this, turns: section.turns }];
    return [
      { type: "head", key, run: this, turn },
      ...turn.items.map((item, index): Row => ({ type: "item", key: `${key}/${index}`, run: this, turn, item })),
      { type: "foot", key: `${key}/foot`, run: this, turn },
    ];
  }
}

/** Adds an event to the end of a thread's runs. */
export function fold(runs: Run[], event: StreamEvent): Run[] {
  if (event.type === "run_start") return [...runs, new Run(event)];
  runs.findLast((run) => run.id === event.runId)?.apply(event);
  return runs;
}

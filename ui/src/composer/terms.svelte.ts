import { agents } from "../agents/agents.svelte";
import type {
  AgentChoice,
  ApprovalLevel,
  Attempt,
  Mode,
  ReviewOptions,
  RunOptions,
  ThreadSummary,
} from "../host/protocol";
import { project } from "../project/project.svelte";
import { settings } from "../settings/settings.svelte";
import { isOpen, side } from "../side/side.svelte";
import { lineUp, MODES, type Team } from "./modes";

const freshReview = (): ReviewOptions => ({ scope: { type: "uncommitted" } });

/** How the next message will be run: its mode, its agents, their rights and where they work. */
export class Terms {
  mode = $state<Mode>("ask");
  approve = $state<ApprovalLevel>("edits");
  effort = $state<string>();
  review = $state(freshReview());
  ownCopy = $state(false);
  testsCopies = $state(false);
  workersWrite = $state(false);
  /** The attempt that the message follows up. */
  aimedAt = $state<string>();

  #picked = $state.raw<Partial<Record<Team, AgentChoice[]>>>({});

  /** The copy that the message goes to, in place of the project. */
  readonly copy: Attempt | undefined = $derived.by(() => {
    const open = this.mode === "ask" || this.mode === "fix" ? side.attempts.filter(isOpen) : [];
    return open.find((attempt) => attempt.id === this.aimedAt) ?? open.find((attempt) => attempt.own);
  });
  readonly makesCopies = $derived(this.mode === "compare" || (this.mode === "fix" && this.ownCopy && !this.copy));

  readonly #wanted: AgentChoice[] = $derived.by(() => {
    if (this.copy && !this.copy.own) return [this.copy.choice];
    const { team } = MODES[this.mode];
    return this.#picked[team] ?? (team === "reviewers" ? project.info?.lastReviewers : project.info?.lastAgents) ?? [];
  });

  readonly choices = $derived(lineUp(this.mode, this.#wanted));

  /** The agent that was wanted, when another had to take its place. */
  readonly replaced = $derived(
    this.#wanted.some(({ agent }) => agent === this.choices[0]?.agent) ? undefined : this.#wanted[0]?.agent,
  );

  /** A run has one effort, and agents name theirs differently, so it is offered for one agent only. */
  readonly efforts: string[] = $derived.by(() => {
    const [choice, other] = this.choices;
    const agent = choice && !other && this.mode !== "review" ? agents.get(choice.agent) : undefined;
    if (!agent?.options.includes("effort")) return [];
    return (agent.models.find((model) => model.id === choice?.model) ?? agent.models[0])?.efforts ?? [];
  });

  readonly writes = $derived(
    { ask: false, fix: true, review: !!this.review.author, compare: true, delegate: this.workersWrite }[this.mode],
  );

  pick(choices: AgentChoice[], mode = this.mode) {
    this.#picked = { ...this.#picked, [MODES[mode].team]: choices };
  }

  /** Takes on the terms of a thread, or those that a new one starts with. */
  protected adopt(thread: ThreadSummary | undefined) {
    this.mode = thread?.mode ?? "ask";
    this.approve = thread?.approve ?? "edits";
    this.effort = undefined;
    this.review = freshReview();
    this.ownCopy = this.testsCopies = this.workersWrite = false;
    this.aimedAt = undefined;
    this.#picked = thread?.agents.length ? { [MODES[thread.mode].team]: thread.agents } : {};
  }

  protected rights(mode: Mode) {
    return { approve: this.approve, workersWrite: mode === "delegate" && this.workersWrite };
  }

  protected options(prompt: string): RunOptions {
    const effort = this.efforts.find((effort) => effort === this.effort);
    return {
      mode: this.mode,
      prompt,
      agents: this.choices,
      ...this.rights(this.mode),
      attempt: this.copy?.id,
      ownCopy: this.mode === "fix" && this.makesCopies,
      testCommand: this.makesCopies && this.testsCopies ? settings.ofProject?.testCommand : undefined,
      options: effort ? { effort } : undefined,
      review: this.mode === "review" ? $state.snapshot(this.review) : undefined,
    };
  }
}

import { agents } from "../agents/agents.svelte";
import { request, toFailure } from "../host";
import type {
  AgentChoice,
  ApprovalLevel,
  Attempt,
  Failure,
  Mode,
  ReviewOptions,
  ReviewScope,
  RunOptions,
  ThreadSummary,
  Update,
} from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import { project } from "../project/project.svelte";
import { settings } from "../settings/settings.svelte";
import { isOpen, side } from "../side/side.svelte";
import { Draft } from "./draft.svelte";
import { lineUp, MODES, type Team, usableAgents } from "./modes";

const freshReview = (): ReviewOptions => ({ scope: { type: "uncommitted" } });

/** The next message and how it will be run. */
class Composer {
  draft = $state.raw(new Draft(undefined));
  mode = $state<Mode>("ask");
  approve = $state<ApprovalLevel>("edits");
  effort = $state<string>();
  review = $state(freshReview());
  ownCopy = $state(false);
  testsCopies = $state(false);
  workersWrite = $state(false);
  /** The attempt that the message follows up. */
  aimedAt = $state<string>();
  failure = $state.raw<Failure>();
  sending = $state(false);
  input: HTMLTextAreaElement | undefined;

  #picked = $state.raw<Partial<Record<Team, AgentChoice[]>>>({});
  #sent: string | undefined;
  #following = false;
  #warmed = "";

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
  readonly interjects = $derived(
    project.working && !project.elsewhere && project.transcript?.lastRun?.mode === "review",
  );

  pick(choices: AgentChoice[], mode = this.mode) {
    this.#picked = { ...this.#picked, [MODES[mode].team]: choices };
  }

  focus() {
    this.input?.focus();
  }

  /** Takes on the draft and the settings of the thread that was opened. */
  follow(threadId: string | undefined, thread: ThreadSummary | undefined) {
    if (this.#following && threadId === this.draft.threadId) return;
    this.#following = true;
    const left = this.draft;
    this.draft = new Draft(threadId);
    this.failure = undefined;
    if (project.justStarted) {
      [this.draft.text, left.text] = [left.text, ""];
    } else {
      notices.attempt(this.draft.load());
      this.mode = thread?.mode ?? "ask";
      this.approve = thread?.approve ?? "edits";
      this.effort = undefined;
      this.review = freshReview();
      this.ownCopy = this.testsCopies = this.workersWrite = false;
      this.aimedAt = undefined;
      this.#picked = thread?.agents.length ? { [MODES[thread.mode].team]: thread.agents } : {};
    }
    left.flush();
  }

  /** Starts the agents while the user is still typing. The run itself reports any failure. */
  warm() {
    const options = { ...this.#options(""), threadId: project.threadId };
    const key = JSON.stringify(options);
    if (key === this.#warmed || project.working || this.makesCopies || this.choices.length === 0) return;
    this.#warmed = key;
    request({ type: "warm", options }).catch(() => undefined);
  }

  async send() {
    const { draft, interjects } = this;
    const { text, threadId } = draft;
    if (this.sending || (interjects && !text.trim())) return;
    draft.text = "";
    this.#sent = text;
    const sent = await this.#submit(() =>
      interjects && threadId ? request({ type: "interject", threadId, text }) : project.run(this.#options(text)),
    );
    if (!sent) draft.text = text + draft.text;
  }

  /** Runs something other than the typed message. */
  run(options: RunOptions): Promise<boolean> {
    this.focus();
    return this.#submit(() => project.run({ ...options, ...this.#rights(options.mode) }));
  }

  /** Takes up a failed or stopped run, whose prompt may have come back into the draft. */
  async retry(options: RunOptions, prompt: string) {
    const draft = this.draft;
    if ((await this.run(options)) && draft.text === prompt) draft.text = "";
  }

  /** Sends a prompt again, but only as the composer shows it: with the user's eye on where it will write. */
  resend(prompt: string) {
    this.focus();
    if (this.draft.text === prompt) this.send();
    else this.draft.text ||= prompt;
  }

  switchToFix(choice: AgentChoice, prompt: string) {
    this.mode = "fix";
    this.pick([choice]);
    this.draft.text ||= prompt;
    this.focus();
  }

  aimAt(attempt: Attempt) {
    this.mode = "fix";
    this.aimedAt = attempt.id;
    this.focus();
  }

  /** Sets up a review by agents other than the writer, where there are any. */
  secondOpinion(scope: ReviewScope, writer: string) {
    this.mode = "review";
    this.review = { scope };
    const others = this.choices.filter((choice) => choice.agent !== writer);
    const stranger = usableAgents("review").find((agent) => agent.id !== writer);
    if (others.length > 0) this.pick(others);
    else if (stranger) this.pick([{ agent: stranger.id }]);
    this.focus();
  }

  receive(update: Update) {
    if (update.type !== "event" || update.event.type !== "done" || update.event.threadId !== project.threadId) return;
    this.#warmed = "";
    const run = project.transcript?.lastRun;
    const cameToNothing =
      run?.result?.outcome === "failed" && !run.turns.some((turn) => turn.ending?.outcome === "finished");
    if (cameToNothing && run.prompt === this.#sent) this.draft.text ||= run.prompt;
  }

  async #submit(start: () => Promise<unknown>): Promise<boolean> {
    this.sending = true;
    this.failure = undefined;
    const failure = await start().then(() => undefined, toFailure);
    this.sending = false;
    this.failure = failure;
    return !failure;
  }

  #rights(mode: Mode) {
    return { approve: this.approve, workersWrite: mode === "delegate" && this.workersWrite };
  }

  #options(prompt: string): RunOptions {
    const effort = this.efforts.find((effort) => effort === this.effort);
    return {
      mode: this.mode,
      prompt,
      agents: this.choices,
      ...this.#rights(this.mode),
      attempt: this.copy?.id,
      ownCopy: this.mode === "fix" && this.makesCopies,
      testCommand: this.makesCopies && this.testsCopies ? settings.ofProject?.testCommand : undefined,
      options: effort ? { effort } : undefined,
      review: this.mode === "review" ? $state.snapshot(this.review) : undefined,
    };
  }
}

export const composer = new Composer();

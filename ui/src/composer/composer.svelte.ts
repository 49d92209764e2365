import { agents, obstacle } from "../agents/agents.svelte";
import { request, toFailure } from "../host";
import type {
  AgentChoice,
  ApprovalLevel,
  Failure,
  Mode,
  ReviewOptions,
  RunOptions,
  ThreadSummary,
  Update,
} from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import { project } from "../project/project.svelte";
import { Draft } from "./draft.svelte";

const freshReview = (): ReviewOptions => ({ scope: { type: "uncommitted" } });

/** The next message and how it will be run. */
class Composer {
  draft = $state.raw(new Draft(undefined));
  mode = $state<Mode>("ask");
  approve = $state<ApprovalLevel>("edits");
  effort = $state<string>();
  review = $state(freshReview());
  failure = $state.raw<Failure>();
  sending = $state(false);
  input: HTMLTextAreaElement | undefined;

  /** Reviewers are remembered apart from the agents that answer and fix. */
  #picked = $state.raw<{ agents?: AgentChoice[]; reviewers?: AgentChoice[] }>({});
  #following = false;
  #warmed = "";

  readonly #wanted: AgentChoice[] = $derived(
    (this.mode === "review"
      ? (this.#picked.reviewers ?? project.info?.lastReviewers)
      : (this.#picked.agents ?? project.info?.lastAgents)) ?? [],
  );

  /** The picked agents that can take this mode, or else the first that can. */
  readonly choices: AgentChoice[] = $derived.by(() => {
    const usable = agents.offered.filter((agent) => !obstacle(agent, this.mode !== "fix"));
    const kept = this.#wanted.filter((choice) => usable.some((agent) => agent.id === choice.agent));
    const fallback = usable.find((agent) => agent.signIn.type !== "signed_out") ?? usable[0];
    if (kept.length === 0) return fallback ? [{ agent: fallback.id }] : [];
    return this.mode === "fix" ? kept.slice(0, 1) : kept;
  });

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

  readonly writes = $derived(this.mode === "fix" || (this.mode === "review" && !!this.review.author));
  readonly interjects = $derived(
    project.working && !project.elsewhere && project.transcript?.lastRun?.mode === "review",
  );

  pick(choices: AgentChoice[]) {
    this.#picked = { ...this.#picked, [this.mode === "review" ? "reviewers" : "agents"]: choices };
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
      this.#picked = thread?.agents.length
        ? { [thread.mode === "review" ? "reviewers" : "agents"]: thread.agents }
        : {};
    }
    left.flush();
  }

  /** Starts the agents while the user is still typing. The run itself reports any failure. */
  warm() {
    const options = { ...this.#options(""), threadId: project.threadId };
    const key = JSON.stringify(options);
    if (key === this.#warmed || project.working || this.choices.length === 0) return;
    this.#warmed = key;
    request({ type: "warm", options }).catch(() => undefined);
  }

  async send() {
    const { draft, interjects } = this;
    const { text, threadId } = draft;
    if (this.sending || (interjects && !text.trim())) return;
    draft.text = "";
    const sent = await this.#submit(() =>
      interjects && threadId ? request({ type: "interject", threadId, text }) : project.run(this.#options(text)),
    );
    if (!sent) draft.text = text + draft.text;
  }

  /** Runs something other than the typed message. */
  run(options: RunOptions): Promise<boolean> {
    this.focus();
    return this.#submit(() => project.run({ ...options, approve: this.approve }));
  }

  /** Takes up a failed or stopped run, whose prompt may have come back into the draft. */
  async retry(options: RunOptions, prompt: string) {
    const draft = this.draft;
    if ((await this.run(options)) && draft.text === prompt) draft.text = "";
  }

  switchToFix(choice: AgentChoice, prompt: string) {
    this.mode = "fix";
    this.pick([choice]);
    this.draft.text ||= prompt;
    this.focus();
  }

  secondOpinion(turnId: string, writer: string) {
    this.mode = "review";
    this.review = { scope: { type: "turn", turnId } };
    const others = this.choices.filter((choice) => choice.agent !== writer);
    const stranger = agents.offered.find(
      (agent) => agent.id !== writer && !obstacle(agent, true) && agent.signIn.type !== "signed_out",
    );
    if (others.length > 0) this.pick(others);
    else if (stranger) this.pick([{ agent: stranger.id }]);
    this.focus();
  }

  receive(update: Update) {
    if (update.type !== "event" || update.event.type !== "done") return;
    const { threadId, runId, result } = update.event;
    if (threadId !== project.threadId) return;
    this.#warmed = "";
    const run = project.transcript?.lastRun;
    if (result.outcome === "failed" && run?.id === runId) this.draft.text ||= run.prompt;
  }

  async #submit(start: () => Promise<unknown>): Promise<boolean> {
    this.sending = true;
    this.failure = undefined;
    const failure = await start().then(() => undefined, toFailure);
    this.sending = false;
    this.failure = failure;
    return !failure;
  }

  #options(prompt: string): RunOptions {
    const effort = this.efforts.find((effort) => effort === this.effort);
    return {
      mode: this.mode,
      prompt,
      agents: this.choices,
      approve: this.approve,
      options: effort ? { effort } : undefined,
      review: this.mode === "review" ? $state.snapshot(this.review) : undefined,
    };
  }
}

export const composer = new Composer();

import { request, toFailure } from "../host";
import type {
  AgentChoice,
  AgentCommand,
  Attempt,
  Failure,
  ReviewScope,
  RunOptions,
  ThreadSummary,
  Update,
} from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import { dialogs } from "../project/dialogs.svelte";
import { project } from "../project/project.svelte";
import type { Run } from "../transcript/run.svelte";
import { Draft } from "./draft.svelte";
import { usableAgents } from "./modes";
import { base64Of } from "./paste";
import { queue } from "./queue.svelte";
import { agentCommands, beginsWith } from "./slash";
import { Terms } from "./terms.svelte";

/** The next message, and the ways to send it. */
class Composer extends Terms {
  draft = $state.raw(new Draft(undefined));
  failure = $state.raw<Failure>();
  sending = $state(false);
  /** The chosen agent's own commands. */
  commands = $state.raw<AgentCommand[]>([]);
  input: HTMLTextAreaElement | undefined;

  #sent: string | undefined;
  /** The thread's own draft, while a sent message is being edited. */
  #setAside: Draft | undefined;
  /** By thread, the edit that is open in it. */
  readonly #edits = new Map<string | undefined, { run: Run; draft: Draft }>();
  #following = false;
  #warmed = "";

  readonly interjects = $derived(
    project.working && !project.elsewhere && project.transcript?.lastRun?.mode === "review",
  );

  readonly command = $derived(this.commands.find((command) => beginsWith(this.draft.text, command)));

  focus() {
    this.input?.focus();
  }

  /** Takes on the draft and the settings of the thread that was opened. */
  follow(threadId: string | undefined, thread: ThreadSummary | undefined) {
    if (this.#following && threadId === this.draft.threadId) return;
    this.#following = true;
    this.#leaveEdit();
    notices.attempt(queue.reload());
    const left = this.draft;
    this.draft = new Draft(threadId);
    this.failure = undefined;
    if (project.justStarted) {
      [this.draft.text, left.text] = [left.text, ""];
    } else {
      notices.attempt(this.draft.load());
      this.adopt(thread);
    }
    left.flush();
    const edit = this.#edits.get(threadId);
    if (edit) this.edit(edit.run, edit.draft);
  }

  /** Starts the agents while the user is still typing. The run itself reports any failure. */
  warm() {
    const options = { ...this.options(""), threadId: project.threadId };
    const key = JSON.stringify(options);
    if (key === this.#warmed || project.working || this.makesCopies || this.choices.length === 0) return;
    this.#warmed = key;
    request({ type: "warm", options }).catch(() => undefined);
  }

  async loadCommands() {
    this.commands = await agentCommands(this.mode, this.choices);
  }

  /** While the thread works, the message is queued, or with `steer` goes into the running turn. */
  async send(steer = false) {
    const { draft, interjects } = this;
    const { text, threadId, files } = draft;
    if (this.sending || (interjects && !text.trim())) return;
    if (draft.replaces) return this.#submit(() => this.#rewindAndSend(draft, draft.replaces ?? ""));
    const options = { ...this.options(text), attachments: files };
    [draft.text, draft.files] = ["", interjects ? files : []];
    this.#sent = text;
    const queues = project.working;
    const sent = await this.#submit(async () => {
      if (interjects && threadId) return request({ type: "interject", threadId, text });
      options.command = await this.#isCommand(text);
      return queues ? request({ type: "enqueue", options: { ...options, threadId }, steer }) : project.run(options);
    });
    if (!sent) [draft.text, draft.files] = [text + draft.text, files];
  }

  async attach(files: File[]) {
    const { draft } = this;
    this.focus();
    this.failure = undefined;
    for (const file of files) {
      const attaching = async () => {
        const base64 = await base64Of(file);
        const stored = await request({ type: "attach", threadId: draft.threadId, name: file.name, base64 });
        draft.files = [...draft.files, stored];
      };
      await attaching().catch((error) => (this.failure = toFailure(error)));
    }
  }

  /** Puts a sent message into the field. Sending it takes the thread back to before that message. */
  edit(run: Run, begun?: Draft) {
    this.#setAside ??= this.draft;
    this.draft = begun ?? new Draft(project.threadId, run.id);
    if (!begun) [this.draft.text, this.draft.files] = [run.prompt, run.files];
    this.#edits.set(project.threadId, { run, draft: this.draft });
    this.mode = run.mode;
    this.pick(run.agents);
    this.focus();
  }

  stopEditing(threadId = this.draft.threadId) {
    this.#edits.delete(threadId);
    if (threadId === this.draft.threadId) this.#leaveEdit();
  }

  #leaveEdit() {
    this.draft = this.#setAside ?? this.draft;
    this.#setAside = undefined;
  }

  /** Runs something other than the typed message. */
  run(options: RunOptions): Promise<boolean> {
    this.focus();
    return this.#submit(() => project.run({ ...options, ...this.rights(options.mode) }));
  }

  /** Takes up a failed or stopped run, whose prompt may have come back into the draft. */
  async retry(options: RunOptions, prompt: string) {
    const draft = this.draft;
    if ((await this.run(options)) && draft.text === prompt) [draft.text, draft.files] = ["", []];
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
    if (update.type === "dropped") notices.attempt(this.#attachDropped());
    if (update.type !== "event" || update.event.type !== "done" || update.event.threadId !== project.threadId) return;
    this.#warmed = "";
    const run = project.transcript?.lastRun;
    const cameToNothing =
      run?.result?.outcome === "failed" && !run.turns.some((turn) => turn.ending?.outcome === "finished");
    if (cameToNothing && run.prompt === this.#sent && !this.draft.text) {
      [this.draft.text, this.draft.files] = [run.prompt, [...run.files, ...this.draft.files]];
    }
  }

  async #attachDropped() {
    const { draft } = this;
    this.focus();
    for (const refusal of await request({ type: "attach_dropped", threadId: draft.threadId })) notices.fail(refusal);
    await draft.loadFiles();
  }

  async #isCommand(text: string): Promise<boolean> {
    if (!text.startsWith("/")) return false;
    await this.loadCommands();
    return this.commands.some((command) => beginsWith(text, command));
  }

  /** Asks first, if more would go than the message and its answer. */
  async #rewindAndSend({ text, files, threadId }: Draft, runId: string) {
    const target = { type: "rewind", runId, files: true, conversation: true } as const;
    const options = { ...this.options(text), attachments: files, command: await this.#isCommand(text) };
    const start = async () => {
      await project.transcript?.reload();
      await project.run(options);
      this.stopEditing(threadId);
    };
    const { steps, unrestorable, messages } = await request({ type: "preview_undo", target });
    if (steps.length + unrestorable.length > 0 || messages > 1) return dialogs.undo(target, () => this.#submit(start));
    // With no message left to take back, an earlier try has rewound, and then failed to start.
    if (messages > 0) await request({ type: "undo", target, skip: [] });
    await start();
  }

  async #submit(start: () => Promise<unknown>): Promise<boolean> {
    this.sending = true;
    this.failure = undefined;
    const failure = await start().then(() => undefined, toFailure);
    this.sending = false;
    this.failure = failure;
    return !failure;
  }
}

export const composer = new Composer();

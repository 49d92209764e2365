import { find } from "../find/find.svelte";
import { cancelRun, request, resumeRun, startRun } from "../host";
import { coalesce } from "../host/coalesce";
import type { ProjectInfo, RunOptions, RunStarted, ThreadSummary, Update } from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import { ScopeFollower } from "../side/follow";
import { side } from "../side/side.svelte";
import { Transcript } from "../transcript/transcript.svelte";

/** Lets a reloaded page return to its thread. An empty value stands for a new thread. */
const OPEN_THREAD = "open-thread";

class Project {
  info = $state.raw<ProjectInfo>();
  threads = $state.raw<ThreadSummary[]>([]);
  /** Absent while a new thread is being written. */
  threadId = $state<string>();
  transcript = $state.raw<Transcript>();
  /** The open thread came from the message that was just sent, not from the list. */
  justStarted = false;

  #stoppedRun = $state<string>();
  #follower: ScopeFollower | undefined;

  readonly thread = $derived(this.threads.find((thread) => thread.id === this.threadId));
  readonly elsewhere = $derived(this.thread?.state === "working_elsewhere");
  readonly working = $derived(
    this.elsewhere ||
      (this.transcript?.loaded ? this.transcript.running : !!this.threadId && this.thread?.state !== "idle"),
  );
  readonly stopping = $derived(this.working && !!this.#stoppedRun && this.#stoppedRun === this.transcript?.lastRun?.id);

  readonly reloadInfo = coalesce(async () => {
    this.info = await request({ type: "project" });
  });

  readonly reloadThreads = coalesce(async () => {
    const [threadId, before] = [this.threadId, this.thread];
    this.threads = await request({ type: "threads" });
    if (!before || threadId !== this.threadId) return;
    if (!this.thread) this.open(undefined);
    else if (hasUnseenEvents(before, this.thread)) {
      this.reloadThread();
      side.reload();
    }
  });

  async load() {
    const [draft] = await Promise.all([request({ type: "draft" }), this.reloadInfo(), this.reloadThreads()]);
    const wanted =
      sessionStorage.getItem(OPEN_THREAD) ?? (draft ? "" : this.threads.find((thread) => !thread.archived)?.id);
    this.open(this.threads.find((thread) => thread.id === wanted)?.id);
  }

  open(threadId: string | undefined, justStarted = false) {
    if (threadId === this.threadId) return;
    sessionStorage.setItem(OPEN_THREAD, threadId ?? "");
    find.close();
    this.threadId = threadId;
    this.justStarted = justStarted;
    this.transcript = this.#follower = undefined;
    side.follow(threadId);
    if (!threadId) return;

    const transcript = new Transcript((before) => request({ type: "thread", threadId, before }));
    const follower = new ScopeFollower(threadId, transcript);
    [this.transcript, this.#follower] = [transcript, follower];
    transcript.reload().then(() => transcript === this.transcript && follower.start());
  }

  /** Opens a thread at one of its runs, with `text` highlighted. */
  reveal(threadId: string, runId: string, text?: string) {
    this.open(threadId);
    find.reveal(runId, text);
  }

  reloadThread() {
    this.transcript?.reload();
  }

  /** Continues the open thread, or starts one and opens it. Rejects with a `Failure`. */
  async run(options: RunOptions): Promise<RunStarted> {
    const threadId = this.threadId;
    const started = await (threadId ? resumeRun({ ...options, threadId }) : startRun(options));
    if (!threadId && !this.threadId) this.open(started.threadId, true);
    notices.attempt(this.reloadInfo());
    return started;
  }

  async fork(runId: string) {
    const thread = await request({ type: "fork", runId });
    await this.reloadThreads();
    this.open(thread.id);
  }

  async stop() {
    if (!this.threadId || !this.working) return;
    this.#stoppedRun = this.transcript?.lastRun?.id;
    if (!(await notices.attempt(cancelRun(this.threadId)))) this.#stoppedRun = undefined;
  }

  /** A path as it is written inside the project. */
  relative(path: string): string {
    const root = this.info?.path;
    return root && path.startsWith(root) && /^[/\\]./.test(path.slice(root.length))
      ? path.slice(root.length + 1)
      : path;
  }

  receive(update: Update) {
    if (update.type === "threads") notices.attempt(this.reloadThreads());
    // An undo may have taken back a turn or some messages.
    if (update.type === "changes" && update.threadId === this.threadId && !this.working) this.reloadThread();
    if (update.type === "event" && update.event.threadId === this.threadId) {
      this.transcript?.receive(update.event);
      this.#follower?.receive(update.event);
    }
  }
}

/** Another process sends this window no events, so its runs show only in the thread's summary. */
function hasUnseenEvents(before: ThreadSummary, after: ThreadSummary): boolean {
  if (before.state === "working_elsewhere" || after.state === "working_elsewhere") return true;
  return before.state === "idle" && after.state === "idle" && before.updatedAt !== after.updatedAt;
}

export const project = new Project();

import { request, resumeRun, startRun } from "../host";
import { coalesce } from "../host/coalesce";
import type { ProjectInfo, RunOptions, RunStarted, ThreadSummary } from "../host/protocol";
import { side } from "../side/side.svelte";

class Project {
  info = $state.raw<ProjectInfo>();
  threads = $state.raw<ThreadSummary[]>([]);
  /** Absent while a new thread is being written. */
  threadId = $state<string>();

  readonly thread = $derived(this.threads.find((thread) => thread.id === this.threadId));
  readonly working = $derived(this.thread !== undefined && this.thread.state !== "idle");

  readonly reloadThreads = coalesce(async () => {
    this.threads = await request({ type: "threads" });
  });

  open(threadId: string | undefined) {
    this.threadId = threadId;
    side.follow(threadId);
  }

  /** Continues the open thread, or starts one and opens it. Rejects with a `Failure`. */
  async run(options: RunOptions): Promise<RunStarted> {
    const threadId = this.threadId;
    if (threadId) return resumeRun({ ...options, threadId });
    const started = await startRun(options);
    this.open(started.threadId);
    return started;
  }
}

export const project = new Project();

import { request } from "../host";
import { coalesce } from "../host/coalesce";
import type { QueuedMessage, Update } from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import { project } from "../project/project.svelte";

interface Edit {
  id: string;
  prompt: string;
  before: string;
  /** The queue was flowing, and is held until the edit ends. */
  holds: boolean;
}

/** The open thread's messages that wait in the engine. */
class Queue {
  #known = $state.raw<{ threadId: string; messages: QueuedMessage[]; waits: boolean }>();

  /** By thread, so that an edit outlasts a look at another one. */
  readonly edits = $state<Record<string, Edit | undefined>>({});

  readonly current = $derived(this.#known?.threadId === project.threadId ? this.#known : undefined);

  readonly reload = coalesce(async () => {
    const threadId = project.threadId;
    if (threadId) this.#known = { threadId, ...(await request({ type: "queue", threadId })) };
  });

  beginEdit(threadId: string, { id, options: { prompt } }: QueuedMessage) {
    const holds = this.edits[threadId]?.holds ?? !this.current?.waits;
    this.edits[threadId] = { id, prompt, before: prompt, holds };
    notices.attempt(request({ type: "hold_queue", threadId, held: true }));
  }

  endEdit(threadId: string) {
    if (this.edits[threadId]?.holds) notices.attempt(request({ type: "hold_queue", threadId, held: false }));
    this.edits[threadId] = undefined;
  }

  receive(update: Update) {
    if (update.type === "queue" && update.threadId === project.threadId) notices.attempt(this.reload());
  }
}

export const queue = new Queue();

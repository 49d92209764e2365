import { request } from "../host";
import { coalesce } from "../host/coalesce";
import type { QueuedMessage, Update } from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import { project } from "../project/project.svelte";

/** The open thread's messages that wait in the engine. */
class Queue {
  #known = $state.raw<{ threadId: string; messages: QueuedMessage[]; waits: boolean }>();

  readonly current = $derived(this.#known?.threadId === project.threadId ? this.#known : undefined);

  readonly reload = coalesce(async () => {
    const threadId = project.threadId;
    if (threadId) this.#known = { threadId, ...(await request({ type: "queue", threadId })) };
  });

  receive(update: Update) {
    if (update.type === "queue" && update.threadId === project.threadId) notices.attempt(this.reload());
  }
}

export const queue = new Queue();

<script lang="ts">
  import { agents } from "../agents/agents.svelte";
  import { onUpdate } from "../host";
  import type { StreamEvent } from "../host/protocol";
  import { project } from "./project.svelte";

  const MAX_READ_ALOUD = 600;
  /** Each is a new element, so that the same words are spoken again. */
  let said = $state.raw({ text: "" });

  /** Screen readers hear a reply once, when it is whole. */
  function announcementOf(event: StreamEvent): string | undefined {
    const name = agents.shortName(event.agent);
    if (event.type === "approval") return `${name} is waiting for your approval.`;
    if (event.type === "question") return `${name} has a question.`;
    if (event.type !== "done") return undefined;
    if (event.result.outcome === "cancelled") return "Stopped.";
    return event.result.success ? `Finished. ${event.result.text.slice(0, MAX_READ_ALOUD)}` : undefined;
  }

  $effect(() =>
    onUpdate((update) => {
      if (update.type !== "event" || update.event.threadId !== project.threadId) return;
      const text = announcementOf(update.event);
      if (text) said = { text };
    }),
  );
</script>

<p class="visually-hidden" role="status">
  {#key said}
    <span>{said.text}</span>
  {/key}
</p>

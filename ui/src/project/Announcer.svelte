<script lang="ts">
  import { agents } from "../agents/agents.svelte";
  import { onUpdate } from "../host";
  import type { StreamEvent } from "../host/protocol";
  import { project } from "./project.svelte";

  const MAX_READ_ALOUD = 600;
  let said = $state("");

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
      said = update.event.type === "approval_end" ? "" : (announcementOf(update.event) ?? said);
    }),
  );
</script>

<p class="visually-hidden" role="status">{said}</p>

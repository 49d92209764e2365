<script lang="ts">
  import { Virtualizer } from "virtua/svelte";
  import ConfirmDialog from "../components/ConfirmDialog.svelte";
  import { nowByMinute } from "../format/clock";
  import { dayHeading } from "../format/time";
  import { request } from "../host";
  import type { ThreadSummary } from "../host/protocol";
  import { project } from "../project/project.svelte";
  import ThreadRow from "./ThreadRow.svelte";

  let { onopen }: { onopen: (threadId: string) => void } = $props();
  let deleting = $state.raw<ThreadSummary>();

  /** Threads, with a heading before the first of each day. */
  const rows = $derived.by(() => {
    const now = nowByMinute();
    return [...Map.groupBy(project.threads, (thread) => dayHeading(thread.updatedAt, now))].flat(2);
  });
  const tabStop = $derived(project.thread ?? project.threads[0]);

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const threads = [...event.currentTarget.querySelectorAll("[data-state]")] as HTMLElement[];
    threads[threads.indexOf(event.target as HTMLElement) + step]?.focus();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions (the keys come from the buttons inside) -->
<nav aria-label="Threads" {onkeydown}>
  {#if tabStop}
    <Virtualizer
      data={rows}
      getKey={(row) => (typeof row === "string" ? row : row.id)}
      itemSize={31}
      keepMounted={[rows.indexOf(tabStop)]}
    >
      {#snippet children(row)}
        {#if typeof row === "string"}
          <h2 class="small dim">{row}</h2>
        {:else}
          <ThreadRow
            thread={row}
            current={row.id === project.threadId}
            tabStop={row === tabStop}
            onopen={() => onopen(row.id)}
            ondelete={() => (deleting = row)}
          />
        {/if}
      {/snippet}
    </Virtualizer>
  {:else}
    <p class="small dim">No threads yet.</p>
  {/if}
</nav>

{#if deleting}
  {const threadId = $derived(deleting.id)}
  <ConfirmDialog
    title="Delete this thread?"
    verb="Delete"
    act={() => request({ type: "delete_thread", threadId }).then(project.reloadThreads)}
    onclose={() => (deleting = undefined)}
  >
    “{deleting.title}” and its checkpoints are deleted, so its turns can no longer be undone. Your files stay as they
    are.
  </ConfirmDialog>
{/if}

<style>
  nav {
    flex: 1 0 100px;
    min-height: 0;
    overflow: hidden auto;
  }

  h2,
  p {
    padding: 14px 16px 3px;
  }

  h2 {
    font-weight: 500;
  }
</style>

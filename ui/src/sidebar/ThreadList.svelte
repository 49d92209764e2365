<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import { Virtualizer } from "virtua/svelte";
  import { nowByMinute } from "../format/clock";
  import { dayHeading } from "../format/time";
  import type { ThreadSummary } from "../host/protocol";
  import { dialogs } from "../project/dialogs.svelte";
  import { project } from "../project/project.svelte";
  import ThreadRow from "./ThreadRow.svelte";

  let { onopen }: { onopen: (threadId: string) => void } = $props();

  const ARCHIVED = "Archived";
  const isInArchive = $derived(!!project.thread?.archived);
  let archiveShown = $state(false);
  $effect(() => {
    if (isInArchive) archiveShown = true;
  });

  const archived = $derived(project.threads.filter((thread) => thread.archived));

  /** While the pointer is over the list, a thread that stirs keeps its place: a click must not hit another. */
  let heldTimes = $state.raw<Map<string, number>>();
  const timeOf = (thread: ThreadSummary) => heldTimes?.get(thread.id) ?? thread.updatedAt;

  /** Threads, with a heading before each group: the pinned, each day's, and the archived. */
  const rows = $derived.by(() => {
    const now = nowByMinute();
    const listed = project.threads.filter((thread) => !thread.archived);
    listed.sort((one, other) => Number(other.pinned) - Number(one.pinned) || timeOf(other) - timeOf(one));
    const groups = Map.groupBy(listed, (thread) => (thread.pinned ? "Pinned" : dayHeading(timeOf(thread), now)));
    if (archived.length > 0) groups.set(ARCHIVED, archiveShown ? archived : []);
    return [...groups].flat(2);
  });
  const tabStop = $derived(
    project.thread && rows.includes(project.thread) ? project.thread : rows.find((row) => typeof row !== "string"),
  );

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [...event.currentTarget.querySelectorAll("[data-state], .archive")] as HTMLElement[];
    stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions (the keys come from the buttons inside) -->
<nav
  aria-label="Threads"
  {onkeydown}
  onpointerenter={() => (heldTimes = new Map(project.threads.map((thread) => [thread.id, thread.updatedAt])))}
  onpointerleave={() => (heldTimes = undefined)}
>
  {#if rows.length > 0}
    <Virtualizer
      data={rows}
      getKey={(row) => (typeof row === "string" ? row : row.id)}
      itemSize={31}
      keepMounted={tabStop ? [rows.indexOf(tabStop)] : []}
    >
      {#snippet children(row)}
        {#if row === ARCHIVED}
          {const Chevron = $derived(archiveShown ? ChevronDown : ChevronRight)}
          <h2 class="small dim">
            <button
              type="button"
              class="archive"
              aria-expanded={archiveShown}
              onclick={() => (archiveShown = !archiveShown)}
            >
              {row} ({archived.length}) <Chevron size={12} />
            </button>
          </h2>
        {:else if typeof row === "string"}
          <h2 class="small dim">{row}</h2>
        {:else}
          <ThreadRow
            thread={row}
            current={row.id === project.threadId}
            tabStop={row === tabStop}
            onopen={() => onopen(row.id)}
          />
        {/if}
      {/snippet}
    </Virtualizer>
  {:else}
    <p class="small dim">
      No threads yet.
      <button type="button" class="link" onclick={() => dialogs.show({ type: "import" })}>
        Import terminal sessions
      </button>
    </p>
  {/if}
</nav>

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

  .archive {
    display: flex;
    align-items: center;
    gap: 4px;
  }

  .archive:hover {
    color: var(--text);
  }
</style>

<script lang="ts">
  import Trash from "@lucide/svelte/icons/trash-2";
  import Button from "../components/Button.svelte";
  import { nowByMinute } from "../format/clock";
  import { formatAge } from "../format/time";
  import type { ThreadSummary } from "../host/protocol";

  interface Props {
    thread: ThreadSummary;
    current: boolean;
    /** Tab stops at one row, and the arrow keys reach the rest. */
    tabStop: boolean;
    onopen: () => void;
    ondelete: () => void;
  }

  let { thread, current, tabStop, onopen, ondelete }: Props = $props();

  const STATES = { idle: undefined, working: "working", needs_you: "needs you", working_elsewhere: "elsewhere" };
</script>

<div class={["row", { current }]}>
  <button
    type="button"
    class="thread"
    data-testid="thread"
    data-state={thread.state}
    aria-current={current}
    tabindex={tabStop ? 0 : -1}
    title={thread.title}
    onclick={onopen}
    onkeydown={(event) => (event.key === "Delete" || event.key === "Backspace") && ondelete()}
  >
    <span class="truncate grow">{thread.title}</span>
    <span class={["state small", thread.state === "needs_you" ? "amber" : "dim"]}>
      {STATES[thread.state] ?? formatAge(nowByMinute() - thread.updatedAt)}
    </span>
  </button>
  {#if thread.state === "idle"}
    <Button
      variant="quiet"
      class="delete"
      aria-label="Delete {thread.title}"
      tabindex={tabStop ? 0 : -1}
      onclick={ondelete}
    >
      <Trash size={13} />
    </Button>
  {/if}
</div>

<style>
  .row {
    position: relative;
    margin: 0 8px;
    border-radius: var(--radius);
  }

  .row:hover {
    background: var(--hover);
  }

  .row.current {
    background: var(--selected);
  }

  .thread {
    display: flex;
    align-items: center;
    gap: 8px;
    width: 100%;
    height: 31px;
    padding: 0 8px;
    border-radius: inherit;
  }

  .state {
    flex: none;
    min-width: 20px;
    text-align: right;
  }

  .row :global(.delete) {
    position: absolute;
    top: 2px;
    right: 2px;
    opacity: 0;
  }

  .row:hover :global(.delete),
  .row :global(.delete:focus-visible) {
    opacity: 1;
  }

  .row:hover [data-state="idle"] .state,
  .row:has(:global(.delete:focus-visible)) .state {
    opacity: 0;
  }
</style>

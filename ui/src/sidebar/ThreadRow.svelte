<script lang="ts">
  import { nowByMinute } from "../format/clock";
  import { formatAge } from "../format/time";
  import { deleteThread } from "../history/actions";
  import ThreadMenu from "../history/ThreadMenu.svelte";
  import type { ThreadSummary } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import { dialogs } from "../project/dialogs.svelte";

  interface Props {
    thread: ThreadSummary;
    current: boolean;
    /** Tab stops at one row, and the arrow keys reach the rest. */
    tabStop: boolean;
    onopen: () => void;
  }

  let { thread, current, tabStop, onopen }: Props = $props();

  const STATES = { idle: undefined, working: "working", needs_you: "needs you", working_elsewhere: "elsewhere" };

  const tabindex = $derived(tabStop ? 0 : -1);
  const unread = $derived(thread.unread && thread.state === "idle" && !(current && document.hasFocus()));
  const rename = () => dialogs.show({ type: "rename", thread });

  function onkeydown({ key, metaKey, repeat }: KeyboardEvent) {
    if (key === "F2") rename();
    if ((key === "Delete" || (key === "Backspace" && metaKey)) && !repeat) notices.attempt(deleteThread(thread));
  }

  function oncontextmenu(event: MouseEvent & { currentTarget: HTMLElement }) {
    event.preventDefault();
    event.currentTarget.parentElement?.querySelector<HTMLElement>("[aria-haspopup]")?.click();
  }
</script>

<div class={["row", { current }]}>
  <button
    type="button"
    class="thread"
    data-testid="thread"
    data-state={thread.state}
    aria-current={current}
    data-unread={unread}
    {tabindex}
    title={thread.title}
    onclick={onopen}
    ondblclick={rename}
    {oncontextmenu}
    {onkeydown}
  >
    <span class="title truncate grow">{thread.title}</span>
    {#if unread}
      <span class="unread" role="img" aria-label="Unread"></span>
    {/if}
    <span class={["state small", thread.state === "needs_you" ? "amber" : "dim"]}>
      {STATES[thread.state] ?? formatAge(nowByMinute() - thread.updatedAt)}
    </span>
  </button>
  <ThreadMenu {thread} label="Actions for {thread.title}" {tabindex} />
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

  [data-unread="true"] .title {
    font-weight: 600;
  }

  .unread {
    flex: none;
    width: 7px;
    height: 7px;
    border-radius: 50%;
    background: var(--accent);
  }

  .row > :global([aria-haspopup]) {
    position: absolute;
    top: 2px;
    right: 2px;
    opacity: 0;
  }

  .row:hover > :global([aria-haspopup]),
  .row > :global([aria-haspopup]:is(:focus-visible, [aria-expanded="true"])) {
    opacity: 1;
  }

  .row:hover .state,
  .row:has(:global([aria-haspopup]:is(:focus-visible, [aria-expanded="true"]))) .state {
    opacity: 0;
  }
</style>

<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Button from "../components/Button.svelte";
  import HintText from "../components/HintText.svelte";
  import { notices } from "./notices.svelte";

  /** Showing it anew puts it above a dialog that opened since. */
  function raise(stack: HTMLElement) {
    stack.togglePopover(false);
    stack.togglePopover(notices.list.length > 0);
  }

  function onkeydown({ key }: KeyboardEvent) {
    if (key === "Escape") notices.list = notices.list.filter((notice) => !notice.failed);
  }
</script>

<svelte:window {onkeydown} />

<div class="stack" popover="manual" {@attach raise}>
  {#each notices.list as notice (notice)}
    <div class={["notice", { failed: notice.failed }]} role="alert" data-testid="toast">
      <div class="grow">
        <p>{notice.message}</p>
        {#if notice.hint}
          <p class="dim"><HintText text={notice.hint} /></p>
        {/if}
      </div>
      {#if notice.undo}
        <Button onclick={notice.undo}>Undo</Button>
      {/if}
      <Button variant="quiet" aria-label="Dismiss" onclick={() => notices.dismiss(notice)}><X size={14} /></Button>
    </div>
  {/each}
</div>

<style>
  .stack {
    inset: 54px 14px auto auto;
    max-width: min(400px, 100vw - 28px);
    padding: 0;
    overflow: visible;
    border: 0;
    background: none;
    color: inherit;
  }

  .notice {
    display: flex;
    gap: 8px;
    margin-bottom: 8px;
    padding: 6px 6px 6px 13px;
    border: 1px solid var(--line);
    border-radius: var(--card-radius);
    background: var(--popup);
    box-shadow: var(--shadow);
    overflow-wrap: anywhere;
  }

  .failed {
    border-color: color-mix(in srgb, var(--red) 45%, var(--line));
  }

  .grow {
    padding: 3px 0;
  }
</style>

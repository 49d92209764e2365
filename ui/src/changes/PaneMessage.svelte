<script lang="ts">
  import type { Snippet } from "svelte";

  /** Fills a pane that has nothing to list. The children are buttons for the next step. */
  let { title, hint, children }: { title: string; hint?: string; children?: Snippet } = $props();
</script>

<div class="message" role="status">
  <p>{title}</p>
  {#if hint}
    <p class="small dim">{hint}</p>
  {/if}
  <div class="actions">{@render children?.()}</div>
</div>

<style>
  .message {
    display: flex;
    flex: 1;
    flex-direction: column;
    align-items: center;
    justify-content: center;
    gap: 2px;
    padding: 24px;
    text-align: center;
  }

  p {
    max-width: 320px;
  }

  .actions {
    margin-top: 10px;
  }
</style>

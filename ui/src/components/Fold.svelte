<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import type { Snippet } from "svelte";

  interface Props {
    open?: boolean;
    /** The one dim line that always shows. */
    line: Snippet;
    children: Snippet;
  }

  let { open = $bindable(false), line, children }: Props = $props();
</script>

<button type="button" aria-expanded={open} data-fold onclick={() => (open = !open)}>
  {#if open}
    <ChevronDown size={12} />
  {:else}
    <ChevronRight size={12} />
  {/if}
  {@render line()}
</button>
{#if open}
  <div class="inside">{@render children()}</div>
{/if}

<style>
  button {
    display: flex;
    align-items: center;
    gap: 7px;
    width: 100%;
    min-height: 26px;
    border-radius: 4px;
    color: var(--dim);
    white-space: nowrap;
  }

  button > :global(svg) {
    margin: 0 -3px;
  }

  button:hover {
    color: var(--text);
  }

  .inside {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    margin: 0 0 6px 3px;
    padding-left: 12px;
    border-left: 1px solid var(--line);
  }
</style>

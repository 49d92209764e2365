<script lang="ts">
  import { plural } from "../format/amounts";
  import type { FileEdit } from "../host/protocol";
  import Excerpt from "./Excerpt.svelte";
  import { readUnified } from "./unified";

  const FIRST_LINES = 40;
  const FURTHER_LINES = 400;

  let { edit }: { edit: FileEdit } = $props();
  let limit = $state(FIRST_LINES);
  const { hunks, more } = $derived(readUnified(edit.diff, limit));
</script>

{#if hunks.length > 0}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
  <section class="edit" aria-label="Edit to {edit.path}" tabindex="0">
    {#each hunks as lines, index}
      {#if index > 0}
        <hr>
      {/if}
      <Excerpt path={edit.path} {lines} />
    {/each}
    {#if more > 0}
      <button type="button" class="link small" onclick={() => (limit += FURTHER_LINES)}>
        {plural(more, "more line")}
      </button>
    {/if}
  </section>
{/if}

<style>
  .edit {
    max-height: 262px;
    overflow-y: auto;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--bg);
    color: var(--text);
  }

  hr {
    height: 8px;
    border: 0;
    background: var(--raised);
  }

  button {
    width: 100%;
    padding: 3px 12px;
    background: var(--raised);
  }
</style>

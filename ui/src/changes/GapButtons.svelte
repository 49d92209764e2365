<script lang="ts">
  import ArrowDownFromLine from "@lucide/svelte/icons/arrow-down-from-line";
  import ArrowUpFromLine from "@lucide/svelte/icons/arrow-up-from-line";
  import UnfoldVertical from "@lucide/svelte/icons/unfold-vertical";
  import { plural } from "../format/amounts";
  import { CONTEXT_STEP, gapSize, getPane } from "./pane.svelte";
  import type { Gap } from "./rows";

  interface Props {
    path: string;
    gap: Gap;
    /** The ends of the gap that touch a hunk. */
    ends: ("top" | "bottom")[];
    labelled?: boolean;
  }

  let { path, gap, ends, labelled = false }: Props = $props();
  const pane = getPane();
  const whole = $derived(gapSize(gap) <= 2 * CONTEXT_STEP);
</script>

{#each whole ? ends.slice(0, 1) : ends as end (end)}
  {const Icon = $derived(whole ? UnfoldVertical : end === "top" ? ArrowDownFromLine : ArrowUpFromLine)}
  {const label = $derived(
    whole
      ? `Show ${plural(gapSize(gap), "unchanged line")}`
      : `Show the ${end === "top" ? "first" : "last"} ${CONTEXT_STEP} of ${plural(gapSize(gap), "unchanged line")}`,
  )}
  <button
    type="button"
    class="small dim"
    tabindex="-1"
    aria-label={label}
    title={label}
    onclick={() => pane.expand(path, gap, end)}
  >
    <Icon size={13} />
    {#if labelled}
      {plural(gapSize(gap), "unchanged line")}
    {/if}
  </button>
{/each}

<style>
  button {
    display: flex;
    flex: none;
    align-items: center;
    gap: 6px;
    height: 24px;
    padding: 0 6px;
    border-radius: 4px;
  }

  button:hover {
    background: var(--hover);
    color: var(--text);
  }
</style>

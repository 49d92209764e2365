<script lang="ts">
  import type { Snippet } from "svelte";
  import { side } from "./side.svelte";

  /** A pane's controls, shown in the column's header beside the tabs. */
  let { children }: { children: Snippet } = $props();

  function moveToHeader(controls: HTMLElement) {
    side.toolbar?.append(controls);
    return () => controls.remove();
  }
</script>

<div hidden>
  <div class="controls" {@attach moveToHeader}>{@render children()}</div>
</div>

<style>
  .controls {
    display: flex;
    align-items: center;
    gap: 6px;
  }
</style>

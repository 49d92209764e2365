<script lang="ts">
  import type { Snippet } from "svelte";
  import Tick from "../changes/Tick.svelte";

  let { checked = $bindable(), children }: { checked: boolean; children: Snippet } = $props();
</script>

<!-- biome-ignore lint/a11y/noLabelWithoutControl: Tick is an input -->
<label class={{ dim: !checked }}>
  <Tick {checked} ontick={(on) => (checked = on)} />
  <span>{@render children()}</span>
</label>

<style>
  label {
    display: inline-flex;
    align-items: center;
    gap: 6px;
    font-size: var(--small);
    cursor: pointer;
  }
</style>

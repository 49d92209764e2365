<script lang="ts">
  import type { Snippet } from "svelte";

  /** `id` is that of the control, where it is a text field. */
  let { label, id, children }: { label: string; id?: string; children: Snippet } = $props();
</script>

<div class="row">
  <label for={id}>{label}</label>
  <div class="control">{@render children()}</div>
</div>

<style>
  .row {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 2px 12px;
  }

  label {
    flex: 0 0 150px;
  }

  .control {
    display: grid;
    flex: 1 1 240px;
    grid-template-columns: minmax(0, 1fr);
    gap: 3px;
    min-width: 0;
  }
</style>

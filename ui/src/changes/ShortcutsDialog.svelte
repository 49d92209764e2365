<script lang="ts">
  import Dialog from "../components/Dialog.svelte";
  import { SHORTCUTS } from "./keys";

  let { onclose }: { onclose: () => void } = $props();
</script>

<Dialog title="Keys in the diff" {onclose}>
  <p class="dim">They act while the diff has the focus. Click in it, or reach it with Tab.</p>
  <dl>
    {#each SHORTCUTS as { shown, label } (shown)}
      <dt><kbd class="mono">{shown}</kbd></dt>
      <dd>{label}</dd>
    {/each}
  </dl>
</Dialog>

<style>
  dl {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: baseline;
    gap: 6px 16px;
  }

  kbd {
    padding: 2px 6px;
    border-radius: 4px;
    background: var(--raised);
  }
</style>

<script lang="ts">
  import Dialog from "../components/Dialog.svelte";
  import AgentCatalog from "./AgentCatalog.svelte";
  import DiagnosticsButton from "./DiagnosticsButton.svelte";
  import RefreshButton from "./RefreshButton.svelte";

  let { onclose }: { onclose: () => void } = $props();
</script>

<Dialog title="Agents" width={560} {onclose}>
  <AgentCatalog />
  {#snippet actions()}
    <p class="small dim grow">Install or sign in from a terminal, then refresh.</p>
    <DiagnosticsButton />
    <RefreshButton />
  {/snippet}
</Dialog>

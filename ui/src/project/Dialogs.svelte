<script lang="ts">
  import AgentsDialog from "../agents/AgentsDialog.svelte";
  import TrustDialog from "../trust/TrustDialog.svelte";
  import { dialogs } from "./dialogs.svelte";

  const { shown, close } = $derived(dialogs);
</script>

{#if shown?.type === "undo"}
  {const target = $derived(shown.target)}
  {#await import("../changes/UndoDialog.svelte") then { default: UndoDialog }}
    <UndoDialog {target} onclose={close} />
  {/await}
{:else if shown?.type === "settings"}
  {#await import("../settings/SettingsDialog.svelte") then { default: SettingsDialog }}
    <SettingsDialog onclose={close} />
  {/await}
{:else if shown?.type === "agents"}
  <AgentsDialog onclose={close} />
{:else if shown?.type === "trust"}
  <TrustDialog onclose={close} />
{/if}

<script lang="ts">
  import AgentsDialog from "../agents/AgentsDialog.svelte";
  import Palette from "../palette/Palette.svelte";
  import TrustDialog from "../trust/TrustDialog.svelte";
  import { dialogs } from "./dialogs.svelte";

  const { shown, close } = $derived(dialogs);
</script>

{#if shown?.type === "undo"}
  {const target = $derived(shown.target)}
  {const ondone = $derived(shown.ondone)}
  {#await import("../changes/UndoDialog.svelte") then { default: UndoDialog }}
    <UndoDialog {target} {ondone} onclose={close} />
  {/await}
{:else if shown?.type === "settings"}
  {#await import("../settings/SettingsDialog.svelte") then { default: SettingsDialog }}
    <SettingsDialog onclose={close} />
  {/await}
{:else if shown?.type === "commit"}
  {const threadId = $derived(shown.threadId)}
  {#await import("../changes/CommitDialog.svelte") then { default: CommitDialog }}
    <CommitDialog {threadId} onclose={close} />
  {/await}
{:else if shown?.type === "palette"}
  <Palette onclose={close} />
{:else if shown?.type === "shortcuts"}
  {#await import("../palette/ShortcutSheet.svelte") then { default: ShortcutSheet }}
    <ShortcutSheet onclose={close} />
  {/await}
{:else if shown?.type === "search"}
  {const text = $derived(shown.text)}
  {#await import("../history/SearchDialog.svelte") then { default: SearchDialog }}
    <SearchDialog {text} onclose={close} />
  {/await}
{:else if shown?.type === "rename"}
  {const thread = $derived(shown.thread)}
  {#await import("../history/RenameDialog.svelte") then { default: RenameDialog }}
    <RenameDialog {thread} onclose={close} />
  {/await}
{:else if shown?.type === "export"}
  {const thread = $derived(shown.thread)}
  {#await import("../history/ExportDialog.svelte") then { default: ExportDialog }}
    <ExportDialog {thread} onclose={close} />
  {/await}
{:else if shown?.type === "terminal"}
  {const thread = $derived(shown.thread)}
  {#await import("../history/TerminalDialog.svelte") then { default: TerminalDialog }}
    <TerminalDialog {thread} onclose={close} />
  {/await}
{:else if shown?.type === "import"}
  {#await import("../history/ImportDialog.svelte") then { default: ImportDialog }}
    <ImportDialog onclose={close} />
  {/await}
{:else if shown?.type === "usage"}
  {#await import("../usage/UsageDialog.svelte") then { default: UsageDialog }}
    <UsageDialog onclose={close} />
  {/await}
{:else if shown?.type === "agents"}
  <AgentsDialog onclose={close} />
{:else if shown?.type === "trust"}
  <TrustDialog onclose={close} />
{/if}

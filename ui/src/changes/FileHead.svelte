<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronRight from "@lucide/svelte/icons/chevron-right";
  import MessageSquare from "@lucide/svelte/icons/message-square";
  import Button from "../components/Button.svelte";
  import { plural } from "../format/amounts";
  import FileLabel from "./FileLabel.svelte";
  import type { FileSection } from "./files.svelte";
  import { getPane } from "./pane.svelte";

  let { section }: { section: FileSection } = $props();
  const pane = getPane();
  const { key: path, file, folded } = $derived(section);
  const Chevron = $derived(folded ? ChevronRight : ChevronDown);
  const current = $derived(pane.cursor.isOn(path));
  const notes = $derived(pane.files.notes(path).length);
</script>

<div class={["file", { current, group: !file }]} data-path={file?.path} data-cursor={current || undefined}>
  <button type="button" class="fold" tabindex="-1" aria-expanded={!folded} onclick={() => pane.fold(path, !folded)}>
    <Chevron size={13} class="dim" />
    {#if file}
      <FileLabel {file} />
      {#if folded && notes > 0}
        <span class="notes small dim" role="img" aria-label={plural(notes, "note")}
          ><MessageSquare size={12} />{notes}</span
        >
      {/if}
      {#if folded && file.bulky}
        <span class="small dim" title="Generated and very large files start folded.">Folded</span>
      {/if}
    {:else}
      <span class="title">{plural(pane.files.ignored.length, "ignored file")}</span>
      <span class="small dim truncate">Never put in a prompt or an export</span>
    {/if}
  </button>
  {#if file && !folded && pane.canDecide && file.state !== "committed"}
    {#if file.state === "reverted"}
      <Button tabindex={-1} onclick={() => pane.undo("restore", path)}>Restore file</Button>
    {:else}
      {const kept = $derived(file.state === "kept")}
      {#if pane.canKeep && (pane.files.diff(path)?.hunks.length ?? 1) !== 1}
        <Button tabindex={-1} onclick={() => pane.keep(path, undefined, !kept)}>
          {kept ? "Unkeep" : "Keep"} <span class="noun">file</span>
        </Button>
      {/if}
      <Button tabindex={-1} onclick={() => pane.undo("revert", path)}>Revert <span class="noun">file</span></Button>
    {/if}
  {/if}
</div>

<style>
  .file {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 37px;
    padding-right: 14px;
    border-bottom: 1px solid var(--line);
    background: var(--bg);
    box-shadow: 0 -1px var(--line);
  }

  .group {
    background: var(--raised);
  }

  :global([data-diff]:focus-within) .current {
    box-shadow:
      0 -1px var(--line),
      inset 3px 0 var(--accent);
  }

  .fold {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 7px;
    min-width: 0;
    height: 100%;
    padding: 0 3px 0 12px;
  }

  .title {
    flex: 1 0 auto;
  }

  .notes {
    display: flex;
    align-items: center;
    gap: 3px;
  }

  @container (max-width: 400px) {
    .noun {
      display: none;
    }
  }
</style>

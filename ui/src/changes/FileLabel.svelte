<script lang="ts">
  import LineCounts from "../components/LineCounts.svelte";
  import { joinParts } from "../format/amounts";
  import type { ChangeKind, ContentKind, FileChange, KeepState } from "../host/protocol";
  import FilePath from "./FilePath.svelte";

  const KINDS: Record<ChangeKind, string> = { added: "new", modified: "", deleted: "deleted", renamed: "renamed" };
  const CONTENTS: Record<ContentKind, string> = {
    text: "",
    binary: "binary",
    image: "image",
    symlink: "link",
    folder: "folder",
    not_captured: "not captured",
  };
  const STATES: Record<KeepState, string> = {
    undecided: "",
    mixed: "",
    kept: "Kept",
    reverted: "Reverted",
    committed: "Committed",
  };

  /** One line about a changed file, for the inside of a flex row. */
  let { file }: { file: FileChange } = $props();
  const traits = $derived(joinParts(KINDS[file.kind], CONTENTS[file.content], file.modeChange && "mode"));
</script>

<span class="name">
  <FilePath path={file.path} />
  {#if traits}
    <span class="trait small dim">{traits}</span>
  {/if}
  {#if file.mayBeYours}
    <span class="trait small amber" title="None of the agent's tool calls explains this change.">may be yours</span>
  {/if}
</span>
<span class="small"><LineCounts added={file.added} removed={file.removed} /></span>
{#if STATES[file.state]}
  <span class="small dim">{STATES[file.state]}</span>
{/if}

<style>
  .name {
    display: flex;
    flex: 1;
    align-items: baseline;
    gap: 6px;
    min-width: 0;
    overflow: hidden;
  }

  .trait {
    white-space: nowrap;
  }
</style>

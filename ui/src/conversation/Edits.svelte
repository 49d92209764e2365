<script lang="ts">
  import EditDiff from "../changes/EditDiff.svelte";
  import type { FileEdit } from "../host/protocol";
  import { project } from "../project/project.svelte";

  /** With `named`, each edit comes under its file's path. */
  let { edits, named }: { edits: FileEdit[]; named: boolean } = $props();
</script>

{#each edits as edit, index (index)}
  {#if named}
    <p><code>{project.relative(edit.path)}</code> <span class="small dim">{edit.created ? "new" : ""}</span></p>
  {/if}
  <EditDiff {edit} />
{/each}

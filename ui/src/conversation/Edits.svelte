<script lang="ts">
  import EditDiff from "../changes/EditDiff.svelte";
  import type { FileEdit } from "../host/protocol";

  let { edits }: { edits: FileEdit[] } = $props();
</script>

{#each edits as edit, index (index)}
  <EditDiff {edit} />
{/each}

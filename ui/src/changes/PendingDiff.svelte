<script lang="ts">
  import Button from "../components/Button.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import type { FileChange } from "../host/protocol";
  import { side } from "../side/side.svelte";
  import { pendingHeight } from "./files.svelte";
  import { getPane } from "./pane.svelte";

  /** Holds a diff's place while it loads, or says why it did not. */
  let { file }: { file: FileChange } = $props();
  const { files } = getPane();
  const failure = $derived(files.failures.get(file.path));
</script>

{#if failure}
  <div class="pending">
    <FailureBox {failure}><Button onclick={side.reloadChanges}>Try again</Button></FailureBox>
  </div>
{:else}
  <div class="pending" style:height="{pendingHeight(file)}px" aria-busy="true">
    <p class="small dim">Loading the diff…</p>
  </div>
{/if}

<style>
  .pending {
    padding: 8px 14px;
  }

  p {
    position: sticky;
    top: 45px;
    padding-left: 18px;
  }
</style>

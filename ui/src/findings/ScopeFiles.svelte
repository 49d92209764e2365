<script lang="ts">
  import { VList } from "virtua/svelte";
  import FileLabel from "../changes/FileLabel.svelte";
  import Sentences from "../changes/Sentences.svelte";
  import Dialog from "../components/Dialog.svelte";
  import type { ScopePreview } from "../host/protocol";

  const ROW = 26;

  let { preview, onclose }: { preview: ScopePreview; onclose: () => void } = $props();
  const files = $derived(preview.files.toSorted((a, b) => Number(b.kind === "added") - Number(a.kind === "added")));
</script>

<Dialog title="What the reviewers will see" width={520} {onclose}>
  <p class="dim">{preview.label}</p>
  <Sentences title="Held back" sentences={preview.heldBack} warns />
  <VList
    data={files}
    getKey={(file) => file.path}
    itemSize={ROW}
    tabindex={0}
    aria-label="Files"
    style="height: {Math.min(files.length, 10.5) * ROW}px"
  >
    {#snippet children(file)}
      <div style:height="{ROW}px"><FileLabel {file} /></div>
    {/snippet}
  </VList>
</Dialog>

<style>
  p::first-letter {
    text-transform: uppercase;
  }

  div {
    display: flex;
    align-items: center;
    gap: 8px;
  }
</style>

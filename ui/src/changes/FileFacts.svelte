<script lang="ts">
  import type { FileChange } from "../host/protocol";
  import { getPane } from "./pane.svelte";

  /** What a file's lines cannot say. */
  let { file }: { file: FileChange } = $props();
  const { files } = getPane();
  const diff = $derived(files.diff(file.path));
  const images = $derived(Object.entries({ Before: diff?.oldImage, After: diff?.newImage }).filter(([, src]) => src));
  const sizes = $state<Record<string, string>>({});

  const facts = $derived.by(() => {
    const facts = [
      file.renamedFrom && `Renamed from ${file.renamedFrom}`,
      file.modeChange && `Mode changed from ${file.modeChange[0]} to ${file.modeChange[1]}`,
      ...(diff?.notes ?? []),
    ].filter(Boolean);
    if (facts.length > 0 || images.length > 0) return facts;
    return [file.content === "folder" ? "An empty folder." : "An empty file."];
  });

  function measure(label: string, image: HTMLImageElement) {
    sizes[label] = `${image.naturalWidth} × ${image.naturalHeight}`;
  }
</script>

<div class="facts small dim">
  {#each facts as fact}
    <p>{fact}</p>
  {/each}
  {#if images.length > 0}
    <div class="images">
      {#each images as [label, src] (label)}
        <figure>
          <div class="frame">
            <img
              {src}
              alt="{label}: {file.path}"
              onload={(event) => measure(label, event.currentTarget as HTMLImageElement)}
            >
          </div>
          <figcaption>
            <span style:color="var(--{label === "Before" ? "red" : "green"})">{label}</span> {sizes[label]}
          </figcaption>
        </figure>
      {/each}
    </div>
  {/if}
</div>

<style>
  .facts {
    padding: 8px 14px 9px 32px;
    overflow-wrap: anywhere;
  }

  .images {
    display: flex;
    gap: 12px;
    margin-top: 4px;
  }

  figure {
    flex: 1;
    min-width: 0;
  }

  .frame {
    display: flex;
    align-items: center;
    justify-content: center;
    height: 160px;
    margin-bottom: 4px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: repeating-conic-gradient(var(--raised) 0 25%, var(--bg) 0 50%) 0 0 / 16px 16px;
  }

  img {
    max-width: 100%;
    max-height: 100%;
  }
</style>

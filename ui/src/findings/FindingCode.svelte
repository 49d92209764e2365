<script lang="ts">
  import Excerpt from "../changes/Excerpt.svelte";
  import { numberLines } from "../changes/lines";
  import { request, toFailure } from "../host";
  import type { ChangeScope } from "../host/protocol";

  const AROUND = 2;

  /** The lines that a finding points at, as they are now in the project or in `source`. */
  let { source, path, line }: { source?: ChangeScope; path: string; line: number } = $props();

  const reading = $derived.by(async () => {
    const first = Math.max(line - AROUND, 1);
    const texts = await request({ type: "lines", scope: source, path, first, last: line + AROUND });
    return numberLines({ oldStart: first, newStart: first, lines: texts.map((text) => ({ kind: "context", text })) });
  });
</script>

{#await reading then lines}
  {#if lines.some((shown) => shown.new === line)}
    <section aria-label="{path} as it is now"><Excerpt {path} {lines} marked={line} /></section>
  {:else}
    <p class="small dim">The file no longer has a line {line}.</p>
  {/if}
{:catch error}
  <p class="small dim">{toFailure(error).message}</p>
{/await}

<style>
  section {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--bg);
  }
</style>

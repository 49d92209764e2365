<script lang="ts">
  import { untrack } from "svelte";
  import Excerpt from "../changes/Excerpt.svelte";
  import { type Line, numberLines } from "../changes/lines";
  import { request, toFailure } from "../host";
  import { coalesce } from "../host/coalesce";
  import type { ChangeScope } from "../host/protocol";
  import { side } from "../side/side.svelte";

  const AROUND = 2;

  /** The lines that a finding points at, as they are now in the project or in `source`. */
  let { source, path, line }: { source?: ChangeScope; path: string; line: number } = $props();

  let lines = $state.raw<Line[]>();
  let failure = $state<string>();

  const read = coalesce(async () => {
    const first = Math.max(line - AROUND, 1);
    try {
      const texts = await request({ type: "lines", scope: source, path, first, last: line + AROUND });
      lines = numberLines({
        oldStart: first,
        newStart: first,
        lines: texts.map((text) => ({ kind: "context", text })),
      });
      failure = undefined;
    } catch (error) {
      failure = toFailure(error).message;
    }
  });

  // A fix or an undo changes the code, and the review with it.
  $effect(() => {
    void side.review;
    untrack(read);
  });
</script>

{#if failure}
  <p class="small dim">{failure}</p>
{:else if lines?.some((shown) => shown.new === line)}
  <section aria-label="{path} as it is now"><Excerpt {path} {lines} marked={line} /></section>
{:else if lines}
  <p class="small dim">The file no longer has a line {line}.</p>
{/if}

<style>
  section {
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--bg);
  }
</style>

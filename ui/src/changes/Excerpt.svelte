<script lang="ts">
  import CodeLine from "./CodeLine.svelte";
  import { colourLines } from "./colours.svelte";
  import type { Line } from "./lines";

  /** A few lines of code to read. `marked` is the number of a line to point out. */
  let { path, lines, marked }: { path: string; lines: Line[]; marked?: number } = $props();

  const tokensOf = colourLines(
    () => path,
    () => lines,
  );
</script>

<div style:--digits={Math.max(2, ...lines.map((line) => String(Math.max(line.old, line.new)).length))}>
  {#each lines as line}
    <CodeLine {line} tokens={tokensOf(line)} selected={line.new === marked} />
  {/each}
</div>

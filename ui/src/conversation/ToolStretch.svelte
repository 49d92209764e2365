<script lang="ts">
  import Fold from "../components/Fold.svelte";
  import LineCounts from "../components/LineCounts.svelte";
  import { sumLines } from "../format/amounts";
  import type { ToolCall } from "../transcript/call.svelte";
  import type { ItemOf } from "../transcript/turn.svelte";
  import { summarize } from "./describe";
  import ToolRow from "./ToolRow.svelte";

  let { stretch }: { stretch: ItemOf<"tools"> } = $props();

  /** Edits and commands matter more than reads, so more of them show before they fold. */
  const MAX_LINES = { looking: 1, acting: 4 };

  const calls = $derived(stretch.calls.filter((call) => !call.hidden));
  const done = $derived(calls.filter((call) => call.state === "done"));
  const running = $derived(calls.filter((call) => call.state === "running"));
  const failures = $derived(calls.length - done.length - running.length);
  const folds = $derived(done.length > (stretch.looking ? MAX_LINES.looking : MAX_LINES.acting));
</script>

{#snippet rows(calls: ToolCall[])}
  <div>
    {#each calls as call (call)}
      <ToolRow {call} />
    {/each}
  </div>
{/snippet}

{#if folds}
  <div>
    <Fold bind:open={stretch.open}>
      {#snippet line()}
        <span class="truncate grow">{summarize(done.map((call) => call.action))}</span>
        {#if failures > 0}
          <span class="small red">{failures} failed</span>
        {/if}
        <span class="small"><LineCounts {...sumLines(done.flatMap((call) => call.action.edits))} /></span>
      {/snippet}
      {@render rows(calls)}
    </Fold>
    {#if !stretch.open}
      {@render rows(running)}
    {/if}
  </div>
{:else}
  {@render rows(calls)}
{/if}

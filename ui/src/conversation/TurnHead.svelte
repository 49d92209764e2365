<script lang="ts">
  import AgentName from "../components/AgentName.svelte";
  import { joinParts } from "../format/amounts";
  import type { Run } from "../transcript/run.svelte";
  import type { Turn } from "../transcript/turn.svelte";
  import { progressOf, tallyOf } from "./progress";

  let { run, turn }: { run: Run; turn: Turn } = $props();

  const ROLES = {
    ask: "Ask",
    fix: "Fix",
    reviewer: "Reviewer",
    author: "Author",
    manager: "Manager",
    terminal: "In the terminal",
  };
</script>

<h2>
  <AgentName agent={turn.agent} strong />
  {#if turn.waiting}
    <span class="small amber">{progressOf(turn)}</span>
  {:else}
    <span class="small dim truncate">
      {joinParts(
        ROLES[turn.role],
        tallyOf(run, turn) || (turn.attempt ? "in a copy" : turn.checkpoint && "checkpoint taken"),
      )}
    </span>
  {/if}
</h2>

<style>
  h2 {
    display: flex;
    align-items: baseline;
    gap: 8px;
    padding: 8px 0 2px;
    font-weight: 400;
  }
</style>

<script lang="ts">
  import type { Run } from "../transcript/run.svelte";
  import type { Turn } from "../transcript/turn.svelte";
  import TurnCard from "./TurnCard.svelte";

  let { run, turns }: { run: Run; turns: Turn[] } = $props();

  const appearsTwice = (turn: Turn) => turns.some((other) => other !== turn && other.agent === turn.agent);
</script>

<div class="columns">
  {#each turns as turn (turn.id)}
    <TurnCard {run} {turn} withModel={appearsTwice(turn)} />
  {/each}
</div>

<style>
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(230px, 100%), 1fr));
    gap: 10px;
    padding: 6px 0;
  }
</style>

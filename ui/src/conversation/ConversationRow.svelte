<script lang="ts">
  import type { Row } from "../transcript/run.svelte";
  import Message from "./Message.svelte";
  import NoticeLine from "./NoticeLine.svelte";
  import RunEnd from "./RunEnd.svelte";
  import TurnColumns from "./TurnColumns.svelte";
  import TurnFoot from "./TurnFoot.svelte";
  import TurnHead from "./TurnHead.svelte";
  import TurnItem from "./TurnItem.svelte";

  let { row }: { row: Row } = $props();
</script>

<div class="row" data-row={row.key}>
  {#if row.type === "message"}
    <Message run={row.run} />
  {:else if row.type === "round"}
    <p class="round small dim" data-testid="round"><b>Round {row.round}</b> {row.note}</p>
  {:else if row.type === "notice"}
    <NoticeLine message={row.message} severity={row.severity} />
  {:else if row.type === "head"}
    <TurnHead run={row.run} turn={row.turn} />
  {:else if row.type === "item"}
    <TurnItem run={row.run} turn={row.turn} item={row.item} />
  {:else if row.type === "foot"}
    <TurnFoot run={row.run} turn={row.turn} />
  {:else if row.type === "columns"}
    <TurnColumns run={row.run} turns={row.turns} />
  {:else}
    <RunEnd run={row.run} />
  {/if}
</div>

<style>
  .row {
    max-width: var(--measure);
    margin: 0 auto;
    padding: 0 calc(var(--gutter) + 8px);
  }

  .round {
    padding: 8px 0 4px;
  }

  b {
    margin-right: 5px;
    font-weight: 600;
  }
</style>

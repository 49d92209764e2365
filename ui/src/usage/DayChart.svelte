<script lang="ts">
  import { agentColor } from "../agents/agents.svelte";
  import { joinParts } from "../format/amounts";
  import type { UsageGroup } from "../host/protocol";
  import { amount, describe, formatAmount, formatDay, type Measure } from "./measure";

  let { days, measure }: { days: UsageGroup[]; measure: Measure } = $props();

  const most = $derived(Math.max(...days.map((day) => amount(day.total, measure))));
  const ticks = $derived([0, days.length - 1].flatMap((index) => days[index] ?? []));
</script>

<div role="img" aria-label="A bar for each day’s {measure}. The table “By day” has the figures.">
  <p class="top small dim">{most > 0 ? formatAmount(most, measure) : `No ${measure} reported`}</p>
  <div class="plot">
    {#each days as { label, total, agents } (label)}
      <div class="day" title={joinParts(formatDay(label), describe(total, measure))}>
        {#each Object.entries(agents) as [agent, spent] (agent)}
          {#if spent && amount(spent, measure) > 0}
            <div style:height="{(100 * amount(spent, measure)) / most}%" style:background={agentColor(agent)}></div>
          {/if}
        {/each}
        {#if measure === "cost" && total.turnsOfUnknownCost > 0}
          <div class="unknown small dim">?</div>
        {/if}
      </div>
    {/each}
  </div>
  <p class="ticks small dim">
    {#each ticks as { label } (label)}
      <span>{formatDay(label)}</span>
    {/each}
  </p>
</div>

<style>
  .plot {
    display: flex;
    height: 120px;
    border-top: 1px dashed var(--line);
    border-bottom: 1px solid var(--control-line);
  }

  .day {
    display: flex;
    flex: 1 1 0;
    flex-direction: column-reverse;
    align-items: center;
    min-width: 0;
  }

  .day:hover {
    background: var(--hover);
  }

  .day > div {
    flex: none;
    width: min(72%, 44px);
    min-height: 2px;
    box-shadow: inset 0 1px var(--bg);
  }

  .day > .unknown {
    width: auto;
    box-shadow: none;
  }

  .ticks {
    display: flex;
    justify-content: space-between;
    margin-top: 2px;
  }
</style>

<script lang="ts">
  import type { Snippet } from "svelte";
  import { agentColor } from "../agents/agents.svelte";
  import type { UsageGroup } from "../host/protocol";
  import { amount, describe, type Measure } from "./measure";

  interface Props {
    title: string;
    groups: UsageGroup[];
    measure: Measure;
    name: Snippet<[label: string]>;
  }

  let { title, groups, measure, name }: Props = $props();

  const most = $derived(Math.max(...groups.map((group) => amount(group.total, measure))) || 1);
</script>

<table aria-label={title}>
  <thead class="small dim">
    <tr>
      <th class="name" scope="col">{title}</th>
      <th class="turns" scope="col">Turns</th>
      <th class="tokens" scope="col">Tokens</th>
      <th class="cost" scope="col">Cost</th>
    </tr>
  </thead>
  <tbody>
    {#each groups as { label, total, agents } (label)}
      <tr>
        <th class="name" scope="row">
          <div class="label">
            <span class="truncate">{@render name(label)}</span>
            <span class="bar">
              {#each Object.entries(agents) as [agent, spent] (agent)}
                {const share = $derived(spent ? amount(spent, measure) / most : 0)}
                <span style:width="{100 * share}%" style:background={agentColor(agent)}></span>
              {/each}
            </span>
          </div>
        </th>
        <td>{total.turns.toLocaleString("en")}</td>
        <td>{describe(total, "tokens")}</td>
        <td class={{ dim: total.usage.costUsd === undefined }}>{describe(total, "cost")}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
    table-layout: fixed;
  }

  th,
  td {
    padding: 3px 0;
    font-weight: 400;
    text-align: right;
  }

  thead th {
    border-bottom: 1px solid var(--line);
    font-weight: 500;
  }

  .name {
    text-align: left;
  }

  .turns,
  .tokens {
    width: 68px;
  }

  .cost {
    width: 116px;
  }

  .label {
    display: grid;
    grid-template-columns: minmax(0, 2fr) 3fr;
    align-items: center;
    gap: 12px;
  }

  .bar {
    display: flex;
    height: 8px;
  }
</style>

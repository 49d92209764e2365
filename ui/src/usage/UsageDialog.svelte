<script lang="ts">
  import { agents } from "../agents/agents.svelte";
  import AgentName from "../components/AgentName.svelte";
  import Dialog from "../components/Dialog.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import Segmented from "../components/Segmented.svelte";
  import { plural } from "../format/amounts";
  import { request, toFailure } from "../host";
  import type { Failure, UsageReport } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import DayChart from "./DayChart.svelte";
  import { describe, formatDay, type Measure } from "./measure";
  import Quotas from "./Quotas.svelte";
  import UsageGroups from "./UsageGroups.svelte";

  let { onclose }: { onclose: () => void } = $props();

  const PERIODS = ["7", "30", "90"].map((value) => ({ value, label: `${value} days` }));
  const MEASURES = [
    { value: "tokens", label: "Tokens" },
    { value: "cost", label: "Cost" },
  ] as const;

  let period = $state("30");
  let measure = $state<Measure>("tokens");
  let report = $state.raw<UsageReport>();
  let failure = $state.raw<Failure>();

  // The command line may have heard of a quota since.
  notices.attempt(agents.load());

  async function load(days: string) {
    try {
      const loaded = await request({ type: "usage", days: Number(days) });
      if (days === period) [report, failure] = [loaded, undefined];
    } catch (error) {
      failure = toFailure(error);
    }
  }
  $effect(() => void load(period));
</script>

<Dialog title="Usage" width={720} {onclose}>
  <div class="cluster">
    <Segmented label="Period" bind:value={period} options={PERIODS} />
    <span class="grow"></span>
    <Segmented label="Measure" bind:value={measure} options={MEASURES} />
  </div>
  <div class="report">
    {#if failure}
      <FailureBox {failure} />
    {:else if report?.total.turns === 0}
      <p class="dim">No turn ran in these {period} days. What your agents spend in Tercet shows here.</p>
    {:else if report}
      {const { total, byDay, byAgent, byProject } = $derived(report)}
      <dl>
        {#each MEASURES as { value, label } (value)}
          <div>
            <dt class="small dim">{label}</dt>
            <dd>{describe(total, value)}</dd>
          </div>
        {/each}
        <div>
          <dt class="small dim">Turns</dt>
          <dd>{total.turns.toLocaleString("en")}</dd>
        </div>
      </dl>
      <DayChart days={byDay} {measure} />
      <UsageGroups title="By agent" groups={byAgent} {measure}>
        {#snippet name(agent)}
          <AgentName {agent} />
        {/snippet}
      </UsageGroups>
      <UsageGroups title="By project" groups={byProject} {measure}>
        {#snippet name(path)}
          <span title={path}>{path.split(/[/\\]/).at(-1) || path}</span>
        {/snippet}
      </UsageGroups>
    {/if}
    <Quotas />
    {#if report && report.total.turns > 0}
      <UsageGroups title="By day" groups={report.byDay.filter((day) => day.total.turns > 0).reverse()} {measure}>
        {#snippet name(day)}
          {formatDay(day)}
        {/snippet}
      </UsageGroups>
      <p class="small dim">
        Costs are the agents’ own estimates at list price, not your bill.
        {#if report.total.turnsOfUnknownCost > 0}
          The cost of {plural(report.total.turnsOfUnknownCost, "turn")} is unknown{measure === "cost"
            ? " (marked ?)"
            : ""}.
        {/if}
      </p>
    {/if}
  </div>
</Dialog>

<style>
  .report {
    display: grid;
    flex: none;
    align-content: start;
    gap: 16px;
    min-height: 400px;
  }

  dl {
    display: flex;
    gap: 36px;
  }

  dd {
    font-size: 19px;
    font-weight: 600;
    line-height: 1.3;
  }
</style>

<script lang="ts">
  import { agentColor, agents, describeQuota } from "../agents/agents.svelte";
  import AgentName from "../components/AgentName.svelte";

  const quotas = $derived(agents.installed.flatMap(({ id, quota }) => (quota ? [{ id, quota }] : [])));
</script>

{#if quotas.length > 0}
  <section aria-label="Quota">
    <h3 class="small dim">Quota, as last reported</h3>
    {#each quotas as { id, quota } (id)}
      <AgentName agent={id} />
      <span class="track">
        <span style:width="{Math.min(100, quota.usedPercent)}%" style:background={agentColor(id)}></span>
      </span>
      <span>{describeQuota(quota)}</span>
    {/each}
  </section>
{/if}

<style>
  section {
    display: grid;
    grid-template-columns: minmax(0, 1fr) 1.5fr 252px;
    align-items: center;
    gap: 6px 0;
  }

  h3 {
    grid-column: span 3;
    padding-bottom: 3px;
    border-bottom: 1px solid var(--line);
    font-weight: 500;
  }

  .track {
    display: flex;
    height: 8px;
    margin-left: 7px;
    background: var(--selected);
  }

  .track + span {
    text-align: right;
  }
</style>

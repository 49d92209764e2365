<script lang="ts">
  import { agentColor, agents } from "../agents/agents.svelte";
  import AgentDot from "./AgentDot.svelte";

  let { agent, model, strong = false }: { agent: string; model?: string; strong?: boolean } = $props();
</script>

<span class="agent">
  <AgentDot {agent} />
  <span class={{ strong }} style:color={agentColor(agent)}>{agents.shortName(agent)}</span>
  {#if model}
    <span class="small dim truncate">{agents.modelName(agent, model)}</span>
  {/if}
</span>

<style>
  .agent {
    display: inline-flex;
    align-items: baseline;
    gap: 5px;
    min-width: 0;
    white-space: nowrap;
  }

  .strong {
    font-weight: 600;
  }
</style>

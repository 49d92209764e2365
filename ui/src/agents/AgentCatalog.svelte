<script lang="ts">
  import AgentFacts from "./AgentFacts.svelte";
  import { agents } from "./agents.svelte";
</script>

<ul class="plain-list">
  {#each [...agents.installed, ...agents.missing] as agent (agent.id)}
    <li><AgentFacts {agent} /></li>
  {/each}
</ul>

<style>
  li + li {
    margin-top: 10px;
  }
</style>

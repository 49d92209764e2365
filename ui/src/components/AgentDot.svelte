<script lang="ts">
  import { agentColor } from "../agents/agents.svelte";

  let { agent }: { agent: string } = $props();
</script>

<span style:background={agentColor(agent)}></span>

<style>
  span {
    display: inline-block;
    flex: none;
    width: 8px;
    height: 8px;
    border-radius: 50%;
  }
</style>

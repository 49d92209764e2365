<script lang="ts">
  import Switch from "../components/Switch.svelte";
  import type { AgentStatus } from "../host/protocol";
  import { agents } from "./agents.svelte";

  let { agent }: { agent: AgentStatus } = $props();
</script>

<Switch label={agent.name} checked={agent.enabled} onchange={(on) => agents.setEnabled(agent.id, on)} />

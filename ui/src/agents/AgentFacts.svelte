<script lang="ts">
  import AgentDot from "../components/AgentDot.svelte";
  import { joinParts } from "../format/amounts";
  import type { AgentStatus } from "../host/protocol";
  import AgentSwitch from "./AgentSwitch.svelte";
  import { describeQuota } from "./agents.svelte";
  import Hint from "./Hint.svelte";

  let { agent }: { agent: AgentStatus } = $props();

  const facts = $derived(
    joinParts(
      agent.version,
      agent.signIn.type === "signed_in" && agent.signIn.credential,
      agent.quota && describeQuota(agent.quota),
    ),
  );
</script>

<div class="agent" data-testid="agent-{agent.id}">
  <div class="title">
    <AgentDot agent={agent.id} />
    <h3>{agent.name}</h3>
    <span class="small dim grow">{agent.path ? facts : "Not installed"}</span>
    {#if agent.path}
      <AgentSwitch {agent} />
    {/if}
  </div>
  <div class="details">
    {#if !agent.path}
      <Hint label="To install:" hint={agent.installHint} />
      {#if !agent.custom}
        <Hint label="To sign in:" hint={agent.signInHint} />
      {/if}
    {:else}
      <p class="small dim truncate" title={agent.path}>{agent.path}</p>
      {#if agent.needsVersion}
        <p class="small amber">Too old: Tercet needs version {agent.needsVersion} or later.</p>
        <Hint label="To update:" hint={agent.installHint} />
      {:else if agent.signIn.type === "signed_out"}
        <Hint label="To sign in:" hint={agent.signInHint} />
      {/if}
      {#if agent.readOnly.type === "not_held"}
        <p class="small dim">Not offered for Ask or Review. {agent.readOnly.reason}</p>
      {/if}
    {/if}
  </div>
</div>

<style>
  .agent {
    min-width: 0;
  }

  .title {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  h3 {
    flex: none;
    font-weight: 500;
  }

  .details {
    padding-left: 16px;
  }
</style>

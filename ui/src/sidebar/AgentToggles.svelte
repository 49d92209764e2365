<script lang="ts">
  import AgentSwitch from "../agents/AgentSwitch.svelte";
  import { agents, describeQuota } from "../agents/agents.svelte";
  import RefreshButton from "../agents/RefreshButton.svelte";
  import AgentDot from "../components/AgentDot.svelte";
  import { joinParts } from "../format/amounts";
  import type { AgentStatus } from "../host/protocol";
  import { dialogs } from "../project/dialogs.svelte";

  const credentialOf = ({ signIn }: AgentStatus) => (signIn.type === "signed_in" ? signIn.credential : undefined);

  /** The one fact about an agent that matters most now. */
  function noteOf(agent: AgentStatus): { text?: string; tone: string } {
    const { quota } = agent;
    if (agent.needsVersion) return { text: "Too old", tone: "amber" };
    if (agent.signIn.type === "signed_out") return { text: "Sign in", tone: "link" };
    if (quota)
      return { text: `${Math.round(quota.usedPercent)}% used`, tone: quota.usedPercent < 90 ? "dim" : "amber" };
    return { text: credentialOf(agent)?.replace(/ \(.*/, "") ?? agent.version, tone: "dim" };
  }

  const showAll = () => dialogs.show({ type: "agents" });
</script>

<section aria-label="Agents">
  <header>
    <h2 class="small dim">Agents</h2>
    <RefreshButton variant="quiet" />
  </header>
  <ul class="plain-list">
    {#each agents.installed as agent (agent.id)}
      {const note = $derived(noteOf(agent))}
      <li>
        <button
          type="button"
          title={joinParts(agent.quota && describeQuota(agent.quota), agent.version, credentialOf(agent), agent.path)}
          onclick={showAll}
        >
          <AgentDot agent={agent.id} />
          <span class={["name truncate", !agent.enabled && "dim"]}>{agent.name}</span>
          <span class={["note small truncate", note.tone]}>{note.text}</span>
        </button>
        <AgentSwitch {agent} />
      </li>
    {/each}
  </ul>
  {#if agents.missing.length > 0}
    <button type="button" class="more small dim" onclick={showAll}>
      {agents.installed.length > 0 ? `${agents.missing.length} more, not installed` : "None installed. See how"}
    </button>
  {/if}
</section>

<style>
  section {
    flex: none;
    padding: 6px 16px 12px;
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin-right: -7px;
  }

  h2 {
    font-weight: 500;
  }

  header :global(button) {
    font-size: var(--small);
  }

  li,
  li > button {
    display: flex;
    align-items: center;
    gap: 8px;
    min-width: 0;
    height: 29px;
  }

  li > button {
    flex: 1;
  }

  .note {
    flex: 1 1 0;
    text-align: right;
  }

  .more {
    height: 26px;
  }

  .more:hover {
    color: var(--text);
  }
</style>

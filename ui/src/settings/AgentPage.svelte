<script lang="ts">
  import AgentFacts from "../agents/AgentFacts.svelte";
  import Button from "../components/Button.svelte";
  import Segmented from "../components/Segmented.svelte";
  import { describeHold } from "../composer/promise";
  import type { AgentStatus, CustomAgent } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import AgentOptionFields from "./AgentOptionFields.svelte";
  import CustomAgentFields from "./CustomAgentFields.svelte";
  import { line } from "./codecs";
  import Field from "./Field.svelte";
  import { settings } from "./settings.svelte";

  let { agent }: { agent: AgentStatus } = $props();
  const REACHES = [
    { value: "all", label: "All projects" },
    { value: "project", label: "This project" },
  ] as const;
  let reach = $state<"all" | "project">("all");

  // svelte-ignore state_referenced_locally (each agent gets a page of its own)
  const { id } = agent;
  const custom = $derived(settings.current?.customAgents.find((custom) => custom.id === id));

  const savePath = (path: string | undefined) =>
    settings.change((all) => (all.agents[id] = { ...all.agents[id], path }));

  const saveCustom = (patch: Partial<CustomAgent>) =>
    settings.change((all) => {
      all.customAgents = all.customAgents.map((custom) => (custom.id === id ? { ...custom, ...patch } : custom));
    });

  const remove = () =>
    settings.change((all) => {
      all.customAgents = all.customAgents.filter((custom) => custom.id !== id);
      delete all.agents[id];
    });
</script>

<div>
  <AgentFacts {agent} />
  {#if agent.path && agent.readOnly.type === "held"}
    <p class="hold small dim">Ask is held by {describeHold([agent])}.</p>
  {/if}
</div>
{#if custom}
  <CustomAgentFields agent={custom} onsave={saveCustom} />
  <div><Button onclick={() => notices.attempt(remove())}>Remove this agent</Button></div>
{:else}
  <Field
    label="Program"
    codec={line}
    value={settings.current?.agents[id]?.path}
    placeholder="A path, in place of the one that Tercet finds"
    onsave={savePath}
  />
{/if}

<div class="options cluster">
  <h3 class="grow">Options</h3>
  <Segmented label="Options for" options={REACHES} bind:value={reach} />
</div>
<p class="small dim">
  {reach === "all"
    ? "These hold in every project that has no value of its own."
    : "These hold here alone. An empty field takes the value for all projects, shown in grey."}
</p>
{#each [reach] as shown (shown)}
  <AgentOptionFields {agent} forProject={shown === "project"} />
{/each}

<style>
  .hold {
    padding-left: 16px;
  }

  .options {
    margin-top: 8px;
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }
</style>

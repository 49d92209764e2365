<script lang="ts">
  import { agents } from "../agents/agents.svelte";
  import Button from "../components/Button.svelte";
  import Select from "../components/Select.svelte";
  import type { AgentOptions, AgentStatus, OptionName } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import { type Codec, count, dollars, line, list, mcpServers, prose, variables } from "./codecs";
  import Field from "./Field.svelte";
  import Row from "./Row.svelte";
  import { projectEntry, settings } from "./settings.svelte";

  let { agent, forProject }: { agent: AgentStatus; forProject: boolean } = $props();

  const global = $derived(settings.current?.agents[agent.id]?.options ?? {});
  const own = $derived(forProject ? (settings.ofProject?.agents[agent.id] ?? {}) : global);
  const inherited = $derived(forProject ? global : {});

  const has = (option: OptionName) => agent.options.includes(option);

  function save(patch: AgentOptions) {
    const { id } = agent;
    const inProject = forProject;
    return settings.change((all) => {
      if (inProject) projectEntry(all).agents[id] = { ...projectEntry(all).agents[id], ...patch };
      else all.agents[id] = { ...all.agents[id], options: { ...all.agents[id]?.options, ...patch } };
    });
  }

  function option<Key extends keyof AgentOptions>(key: Key, codec: Codec<NonNullable<AgentOptions[Key]>>) {
    return {
      codec,
      value: own[key] ?? undefined,
      inherited: inherited[key] ?? undefined,
      onsave: (value: AgentOptions[Key]) => save({ [key]: value }),
    };
  }

  function choice(key: "model" | "effort", listed: { value: string; label: string }[]) {
    const unset = { value: undefined, label: forProject ? "As for all projects" : "The agent’s default" };
    return {
      value: own[key],
      placeholder: own[key],
      options: [unset, ...listed],
      onchange: (value: string | undefined) => notices.attempt(save({ [key]: value })),
    };
  }

  const models = $derived(agent.models.map((model) => ({ value: model.id, label: model.name })));
  const efforts = $derived.by(() => {
    const model = agent.models.find((model) => model.id === (own.model ?? inherited.model));
    const names = new Set(model?.efforts ?? agent.models.flatMap((model) => model.efforts));
    return [...names].map((effort) => ({ value: effort, label: effort }));
  });
</script>

{#if has("model")}
  <Row label="Model">
    <div class="cluster">
      <Select label="Model" {...choice("model", models)} />
      <Button
        variant="quiet"
        disabled={!agent.path || !agent.enabled || agents.listingModels.has(agent.id)}
        onclick={() => agents.refreshModels(agent.id)}
      >
        {agents.listingModels.has(agent.id) ? "Asking…" : "Refresh models"}
      </Button>
    </div>
  </Row>
{/if}
{#if has("effort")}
  <Row label="Effort"
    ><div><Select label="Effort" {...choice("effort", efforts)} /></div></Row
  >
{/if}
{#if has("thinkingBudget")}
  <Field label="Thinking budget" placeholder="In tokens" {...option("thinkingBudget", count)} />
{/if}
<Field label="System prompt" placeholder="Added to the agent’s own" {...option("system", prose)} />
<Field label="System prompt file" placeholder="A path" {...option("systemFile", line)} />
<Field
  label="Output schema"
  placeholder="A JSON Schema file that each answer must satisfy"
  {...option("outputSchema", line)}
/>

<h3>Tools and environment</h3>
{#if has("mcpServers")}
  <Field label="MCP servers" placeholder="Paste the usual mcpServers JSON" {...option("mcpServers", mcpServers)} />
{/if}
{#if has("allowedTools")}
  <Field label="Allowed tools" placeholder="One on each line" {...option("allowedTools", list)} />
{/if}
{#if has("deniedTools")}
  <Field label="Denied tools" placeholder="One on each line" {...option("deniedTools", list)} />
{/if}
{#if has("extraDirs")}
  <Field
    label="Extra folders"
    placeholder="One on each line"
    help="Changes there cannot be undone."
    {...option("extraDirs", list)}
  />
{/if}
<Field label="Environment" placeholder="NAME=value, one on each line" {...option("env", variables)} />
<Field label="Extra flags" help="Flags that would loosen Ask are refused." {...option("cliFlags", line)} />

<h3>Limits</h3>
{#if has("maxTurns")}
  <Field label="Model turns" placeholder="No limit" {...option("maxTurns", count)} />
{/if}
{#if has("maxBudgetUsd")}
  <Field label="Spend in dollars" placeholder="No limit" {...option("maxBudgetUsd", dollars)} />
{/if}
<Field label="Total seconds" placeholder="No limit" {...option("timeoutSecs", count)} />
<Field label="Idle seconds" placeholder="No limit" {...option("idleTimeoutSecs", count)} />
<Field label="Tool failures in a row" placeholder="No limit" {...option("maxToolFailures", count)} />

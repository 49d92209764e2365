<script lang="ts">
  import Plus from "@lucide/svelte/icons/plus";
  import { agents } from "../agents/agents.svelte";
  import { agentItems } from "../agents/menu";
  import AgentName from "../components/AgentName.svelte";
  import Menu from "../components/Menu.svelte";
  import type { MenuItem } from "../components/menu";
  import { type AgentChoice, ONLY_READS, SEATS } from "../host/protocol";
  import { composer } from "./composer.svelte";
  import { MODES } from "./modes";

  const { choices, mode } = $derived(composer);
  const noun = $derived(MODES[mode].seat);
  const readOnly = $derived(ONLY_READS[mode]);
  const [fewest, most] = $derived(SEATS[mode]);

  function modelItems(choice: AgentChoice, onselect: (choice: AgentChoice) => void): MenuItem[] {
    const agent = agents.get(choice.agent);
    if (!agent?.options.includes("model")) return [];
    const unlisted = choice.model && !agent.models.some((model) => model.id === choice.model) ? [choice.model] : [];
    const models = [
      { id: undefined, name: "As in Settings" },
      ...unlisted.map((id) => ({ id, name: id })),
      ...agent.models,
    ];
    return models.map((model, index) => ({
      label: model.name,
      heading: index === 0 ? "Model" : undefined,
      note: index === 0 && agents.listingModels.has(agent.id) ? "Asking for the list…" : undefined,
      checked: model.id === choice.model,
      onselect: () => onselect({ agent: agent.id, model: model.id }),
    }));
  }

  function itemsOf(choice: AgentChoice, index: number): MenuItem[] {
    const replace = (next: AgentChoice) => composer.pick(choices.with(index, next));
    const remove = { label: "Remove", heading: "", onselect: () => composer.pick(choices.toSpliced(index, 1)) };
    return [
      ...agentItems(readOnly, replace, choice),
      ...(choices.length > fewest ? [remove] : []),
      ...modelItems(choice, replace),
    ];
  }

  function listModelsOnce({ agent }: AgentChoice) {
    const status = agents.get(agent);
    const canList = status?.options.includes("model") && status.signIn.type !== "signed_out";
    if (canList && status?.models.length === 0) agents.refreshModels(agent);
  }
</script>

{#each choices as choice, index (index)}
  <Menu
    label={index === 0 ? noun : `${noun} ${index + 1}`}
    variant="quiet"
    chevron={choices.length === 1}
    items={itemsOf(choice, index)}
    onopen={() => listModelsOnce(choice)}
  >
    <AgentName agent={choice.agent} model={choice.model} />
  </Menu>
{/each}
{#if choices.length > 0 && choices.length < most}
  <Menu
    label="Add {noun.toLowerCase()}"
    variant="quiet"
    chevron={false}
    items={agentItems(readOnly, (choice) => composer.pick([...choices, choice]))}
  >
    <Plus size={13} />
  </Menu>
{/if}

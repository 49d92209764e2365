<script lang="ts">
  import { agents } from "../agents/agents.svelte";
  import Button from "../components/Button.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import { toFailure } from "../host";
  import type { CustomAgent, Failure } from "../host/protocol";
  import CustomAgentFields from "./CustomAgentFields.svelte";
  import { invalid } from "./codecs";
  import { settings } from "./settings.svelte";

  let { onadded }: { onadded: (id: string) => void } = $props();
  let agent = $state.raw<CustomAgent>({ id: "", name: "", command: "", args: [], env: {}, readOnlyArgs: [] });
  let failure = $state.raw<Failure>();

  /** The id is what the command line's `-a` takes. */
  function freeId(name: string): string {
    const stem =
      name
        .toLowerCase()
        .match(/[a-z0-9]+/g)
        ?.join("-") ?? "agent";
    let id = stem;
    for (let number = 2; agents.get(id); number++) id = `${stem}-${number}`;
    return id;
  }

  async function add() {
    if (!agent.name || !agent.command) throw invalid("An agent needs a name and a command.", "Fill in both.");
    const id = freeId(agent.name);
    await settings.change((all) => all.customAgents.push({ ...agent, id }));
    await agents.load();
    onadded(id);
  }
</script>

<h3>Add an agent</h3>
<p class="dim">Any program that speaks the Agent Client Protocol on its standard input and output.</p>
<CustomAgentFields {agent} onsave={(patch) => (agent = { ...agent, ...patch })} />
{#if failure}
  <FailureBox {failure} />
{/if}
<div>
  <Button variant="primary" onclick={() => add().catch((error) => (failure = toFailure(error)))}>Add agent</Button>
</div>

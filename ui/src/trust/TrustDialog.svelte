<script lang="ts">
  import AgentName from "../components/AgentName.svelte";
  import Button from "../components/Button.svelte";
  import Card from "../components/Card.svelte";
  import Dialog from "../components/Dialog.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import { toFailure } from "../host";
  import type { Failure } from "../host/protocol";
  import { trust } from "./trust.svelte";

  let { onclose }: { onclose: () => void } = $props();
  let failure = $state.raw<Failure>();

  const trusted = $derived(trust.current?.state === "trusted");

  async function set(hash: string | undefined) {
    failure = await trust.set(hash).then(() => undefined, toFailure);
    if (failure) trust.reload();
    else onclose();
  }
</script>

<Dialog title={trusted ? "You trust this folder" : "Trust this folder?"} width={560} {onclose}>
  <p class="dim">
    These files can make an agent run programs with your rights. They are off until you trust them, and Tercet asks
    again when they change.
  </p>
  {#each trust.current?.items ?? [] as item (item.path)}
    <Card>
      <div class="cluster">
        <code class="grow">{item.path}</code>
        {#each item.agents as agent (agent)}
          <span class="small"><AgentName {agent} /></span>
        {/each}
      </div>
      {#if item.effects.length > 0}
        <ul class="plain-list small dim">
          {#each item.effects as effect, index (index)}
            <li>{effect}</li>
          {/each}
        </ul>
      {/if}
    </Card>
  {/each}
  {#if failure}
    <FailureBox {failure} />
  {/if}
  {#snippet actions()}
    {#if trusted}
      <Button onclick={() => set(undefined)}>Withdraw trust</Button>
    {:else}
      <Button onclick={onclose}>Keep it off</Button>
      <Button variant="primary" onclick={() => set(trust.current?.hash)}>Trust this folder</Button>
    {/if}
  {/snippet}
</Dialog>

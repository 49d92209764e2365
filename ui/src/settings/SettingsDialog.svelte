<script lang="ts">
  import { agents } from "../agents/agents.svelte";
  import AgentDot from "../components/AgentDot.svelte";
  import Dialog from "../components/Dialog.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import { stepFocus } from "../components/menu";
  import { toFailure } from "../host";
  import type { AgentStatus } from "../host/protocol";
  import AgentPage from "./AgentPage.svelte";
  import GeneralPage from "./GeneralPage.svelte";
  import NewAgentPage from "./NewAgentPage.svelte";
  import { settings } from "./settings.svelte";

  let { onclose }: { onclose: () => void } = $props();

  /** An agent's page goes by its id, and no id holds a slash. */
  let wanted = $state("/general");

  const pages = $derived<(AgentStatus | { id: string; name: string })[]>([
    { id: "/general", name: "General" },
    ...agents.installed,
    ...agents.missing,
    { id: "/new", name: "Add an agent" },
  ]);
  const page = $derived(pages.find((page) => page.id === wanted) ?? pages[0]);
</script>

<Dialog title="Settings" width={820} flush {onclose}>
  <div class="settings">
    <div
      role="tablist"
      aria-label="Settings pages"
      aria-orientation="vertical"
      tabindex="-1"
      onkeydown={(event) => stepFocus(event, "button")?.click()}
    >
      {#each pages as entry (entry.id)}
        <button
          type="button"
          role="tab"
          aria-selected={entry === page}
          tabindex={entry === page ? 0 : -1}
          onclick={() => (wanted = entry.id)}
        >
          <span class={["truncate grow", "custom" in entry && !entry.path && "dim"]}>{entry.name}</span>
          {#if "custom" in entry && entry.path}
            <AgentDot agent={entry.id} />
          {/if}
        </button>
      {/each}
    </div>
    {#await settings.reload() then}
      {#each pages.filter((entry) => entry === page) as shown (shown.id)}
        <div role="tabpanel" aria-label={shown.name}>
          {#if "custom" in shown}
            <AgentPage agent={shown} />
          {:else if shown.id === "/general"}
            <GeneralPage />
          {:else}
            <NewAgentPage onadded={(id) => (wanted = id)} />
          {/if}
        </div>
      {/each}
    {:catch error}
      <div role="tabpanel"><FailureBox failure={toFailure(error)} /></div>
    {/await}
  </div>
</Dialog>

<style>
  .settings {
    display: flex;
    height: 620px;
    min-height: 0;

    border-top: 1px solid var(--line);
  }

  [role="tablist"] {
    flex: 0 0 min(170px, 32%);
    min-width: 0;
    padding: 8px;
    overflow: auto;
    border-right: 1px solid var(--line);
    background: var(--sidebar);
  }

  [role="tab"] {
    display: flex;
    align-items: center;
    gap: 8px;
    width: 100%;
    height: 30px;
    padding: 0 10px;
    border-radius: var(--radius);
  }

  [role="tab"]:is(:nth-child(2), :last-child) {
    margin-top: 10px;
  }

  [role="tab"]:hover {
    background: var(--hover);
  }

  [role="tab"][aria-selected="true"] {
    background: var(--selected);
  }

  [role="tabpanel"] {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 10px;
    min-width: 0;
    padding: 16px 20px 20px;
    overflow: auto;
  }

  [role="tabpanel"] > :global(h3:not(:first-child)) {
    margin-top: 8px;
    padding-top: 14px;
    border-top: 1px solid var(--line);
  }
</style>

<script lang="ts">
  import { perform, shortcutOf } from "../palette/action";
  import MenuButton from "../palette/MenuButton.svelte";
  import { ACTIONS, openThread } from "../project/commands";
  import { project } from "../project/project.svelte";
  import AgentToggles from "./AgentToggles.svelte";
  import ThreadList from "./ThreadList.svelte";

  const ENTRIES = ["New thread", "Search", "Usage", "Open project", "Settings"].flatMap((name) =>
    ACTIONS.filter((action) => action.name === name),
  );
</script>

<div class="sidebar">
  <header>
    <h1 class="truncate" title={project.info?.path}>{project.info?.name}</h1>
    <span class="small dim truncate" title={project.info?.branch}>{project.info?.branch}</span>
    <MenuButton actions={ACTIONS} />
  </header>
  {#each ENTRIES as action (action)}
    <button type="button" onclick={() => perform(action)}>
      {action.name}
      <kbd class="dim">{shortcutOf(action)}</kbd>
    </button>
  {/each}
  <ThreadList onopen={openThread} />
  <AgentToggles />
</div>

<style>
  .sidebar {
    display: flex;
    flex-direction: column;
    height: 100%;
    overflow: hidden auto;
    background: var(--sidebar);
  }

  header,
  button {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: space-between;
    gap: 10px;
  }

  header {
    height: var(--header-height);
    padding: 0 16px;
  }

  header :global(button) {
    margin: 0 -7px 0 -4px;
  }

  header span {
    flex: 1 1 0;
    text-align: right;
  }

  button {
    height: 30px;
    margin: 0 8px;
    padding: 0 8px;
    border-radius: var(--radius);
  }

  button:hover {
    background: var(--hover);
  }

  kbd {
    font-size: 11px;
  }
</style>

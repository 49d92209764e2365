<script lang="ts">
  import AgentCatalog from "../agents/AgentCatalog.svelte";
  import RefreshButton from "../agents/RefreshButton.svelte";
  import Button from "../components/Button.svelte";
  import { chord, hasCommandKey } from "../components/keys";
  import { openProject } from "../host";
  import Notices from "../notices/Notices.svelte";
  import { notices } from "../notices/notices.svelte";
  import RecentProjects from "./RecentProjects.svelte";

  const pickFolder = () => notices.attempt(openProject(null));
</script>

<svelte:window onkeydown={(event) => hasCommandKey(event) && event.key === "o" && pickFolder()} />

<div class="start">
  <main>
    <h1>Tercet</h1>
    <p class="dim">Your coding agents as a team. One writes, the others check, and their changes can be undone.</p>
    <div class="cluster open">
      <Button variant="primary" onclick={pickFolder}>Open a folder…</Button>
      <kbd class="small dim">{chord("O")}</kbd>
    </div>
    <RecentProjects />
  </main>
  <aside aria-label="Agents">
    <header>
      <h2 class="small dim">Agents</h2>
      <RefreshButton variant="quiet" />
    </header>
    <AgentCatalog />
  </aside>
</div>
<Notices />

<style>
  .start {
    display: flex;
    flex-wrap: wrap;
    height: 100%;
    overflow: auto;
  }

  main,
  aside {
    flex: 1 1 360px;
    min-width: 0;
    padding: clamp(20px, 8vh, 72px) clamp(20px, 4vw, 56px) 24px;
  }

  aside {
    background: var(--sidebar);
    box-shadow: -1px -1px var(--line);
  }

  h1 {
    margin-bottom: 4px;
    font-size: 26px;
    letter-spacing: -0.02em;
  }

  main p {
    max-width: 380px;
  }

  .open {
    gap: 12px;
    margin: 20px 0 32px;
  }

  .open :global(button) {
    height: 32px;
    padding: 0 14px;
    font-size: inherit;
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    margin: 10px -7px 8px 0;
  }

  h2 {
    font-weight: 500;
  }
</style>

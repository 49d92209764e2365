<script lang="ts">
  import AgentCatalog from "../agents/AgentCatalog.svelte";
  import { agents } from "../agents/agents.svelte";
  import DiagnosticsButton from "../agents/DiagnosticsButton.svelte";
  import RefreshButton from "../agents/RefreshButton.svelte";
  import Button from "../components/Button.svelte";
  import { chord } from "../components/keys";
  import { openDemo, pickProject, quit } from "../host";
  import Notices from "../notices/Notices.svelte";
  import { notices } from "../notices/notices.svelte";
  import type { Action } from "../palette/action";
  import Shortcuts from "../palette/Shortcuts.svelte";
  import RecentProjects from "./RecentProjects.svelte";

  const ACTIONS: Action[] = [
    { menu: "File", name: "Open project", key: "o", run: pickProject },
    { menu: "File", name: "Quit", key: "q", run: quit },
    { menu: "Help", name: "Open the demo", run: openDemo },
  ];
  const hasAgent = $derived(agents.installed.length > 0);
</script>

<Shortcuts actions={ACTIONS} />

<div class="start">
  <main>
    <h1>Tercet</h1>
    <p class="dim">Your coding agents as a team. One writes, the others check, and their changes can be undone.</p>
    <div class="cluster open">
      <Button
        variant={hasAgent ? "primary" : "plain"}
        title={chord("O")}
        onclick={() => notices.attempt(pickProject())}
      >
        Open a folder…
      </Button>
      <Button variant={hasAgent ? "plain" : "primary"} onclick={() => notices.attempt(openDemo())}>Try the demo</Button>
    </div>
    {#if !hasAgent}
      <p class="first-run">
        <b>No agent is installed yet.</b>
        Tercet runs your own agents on your own account. Install one from a terminal, sign in, and press Refresh.
        <span class="dim">The demo needs none: it is a sample project with scripted agents.</span>
      </p>
    {/if}
    <RecentProjects />
  </main>
  <aside aria-label="Agents">
    <header>
      <h2 class="small dim grow">Agents</h2>
      <DiagnosticsButton variant="quiet" />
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
    flex: 1 1 300px;
    min-width: 0;
    padding: clamp(20px, 6vh, 72px) clamp(20px, 3.5vw, 56px) 24px;
  }

  aside {
    flex-basis: 470px;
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

  .first-run {
    margin: -8px 0 32px;
  }

  .first-run > * {
    display: block;
    margin: 4px 0;
  }

  b {
    font-weight: 600;
  }

  .open {
    gap: 10px;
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
    margin: 10px -7px 8px 0;
  }

  h2 {
    font-weight: 500;
  }
</style>

<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Button from "../components/Button.svelte";
  import ConfirmDialog from "../components/ConfirmDialog.svelte";
  import { nowByMinute } from "../format/clock";
  import { formatAge } from "../format/time";
  import { forgetProject, locateProject, openRecent, recentProjects } from "../host";
  import type { ProjectSummary } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";

  let projects = $state.raw<ProjectSummary[]>();
  let forgetting = $state.raw<ProjectSummary>();

  const load = () => notices.attempt(recentProjects().then((recent) => (projects = recent)));
  load();
</script>

<svelte:window onfocus={load} />

<section aria-label="Recent projects">
  <h2 class="small dim">Recent projects</h2>
  {#if projects?.length === 0}
    <p class="dim">None yet. Opening a folder runs none of its code.</p>
  {/if}
  <ul class="plain-list">
    {#each projects ?? [] as project (project.path)}
      <li>
        <button
          type="button"
          class="project"
          data-testid="recent"
          onclick={() => notices.attempt(openRecent(project.path))}
        >
          <span class="truncate">{project.name}</span>
          <span class={["small", project.exists ? "dim" : "amber"]}>
            {project.exists ? formatAge(nowByMinute() - project.openedAt) : "folder not found"}
          </span>
          <span class="path small dim truncate">{project.path}</span>
        </button>
        {#if !project.exists}
          <Button
            title="Say where the folder was moved to"
            onclick={() => notices.attempt(locateProject(project.path))}
          >
            Locate…
          </Button>
        {/if}
        <Button
          variant="quiet"
          aria-label="Forget {project.name}"
          title="Forget"
          onclick={() => (forgetting = project)}
        >
          <X size={14} />
        </Button>
      </li>
    {/each}
  </ul>
</section>

{#if forgetting}
  {const path = $derived(forgetting.path)}
  <ConfirmDialog
    title="Forget {forgetting.name}?"
    verb="Forget"
    act={() => forgetProject(path).then(load)}
    onclose={() => (forgetting = undefined)}
  >
    Its threads and checkpoints are deleted, so their turns can no longer be undone. The folder stays as it is.
  </ConfirmDialog>
{/if}

<style>
  h2 {
    margin-bottom: 6px;
    font-weight: 500;
  }

  li {
    display: flex;
    align-items: center;
    margin: 0 -10px;
    padding-right: 6px;
    border-radius: 8px;
  }

  li:hover {
    background: var(--hover);
  }

  li:not(:hover, :focus-within) > :global(:last-child) {
    opacity: 0;
  }

  .project {
    display: grid;
    flex: 1;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: baseline;
    gap: 0 8px;
    min-width: 0;
    padding: 6px 10px;
    border-radius: inherit;
  }

  .path {
    grid-column: span 2;
  }
</style>

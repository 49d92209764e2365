<script lang="ts">
  import Button from "../components/Button.svelte";
  import { plural } from "../format/amounts";
  import { project } from "../project/project.svelte";
  import { side } from "../side/side.svelte";
  import ChangesToolbar from "./ChangesToolbar.svelte";
  import CommitDialog from "./CommitDialog.svelte";
  import PaneFooter from "./PaneFooter.svelte";
  import ScopeChanges from "./ScopeChanges.svelte";

  const threadId = project.threadId ?? "";
  let shown = $state<ScopeChanges>();
  let committing = $state(false);

  const status = $derived.by(() => {
    const own = side.changes?.ownEdits;
    if (!project.info?.isGit) return "This folder is not in git, so there is nothing to commit.";
    if (!own) return "";
    return `Your own ${own === 1 ? "uncommitted edit is" : `${plural(own, "uncommitted edit")} are`} left out.`;
  });
</script>

<ChangesToolbar {threadId} onfold={(folded) => shown?.foldAll(folded)} />

{#key side.scope}
  <ScopeChanges bind:this={shown} {threadId} />
{/key}

{#if side.changes?.turns.length}
  <PaneFooter {status}>
    {#if project.info?.isGit}
      <Button disabled={side.changes.live} onclick={() => (committing = true)}>Commit kept changes…</Button>
    {/if}
  </PaneFooter>
{/if}

{#if committing}
  <CommitDialog {threadId} onclose={() => (committing = false)} />
{/if}

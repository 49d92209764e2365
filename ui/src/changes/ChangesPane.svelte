<script lang="ts">
  import { onMount } from "svelte";
  import ApplyButton from "../attempts/ApplyButton.svelte";
  import Button from "../components/Button.svelte";
  import { plural } from "../format/amounts";
  import { onUpdate, request } from "../host";
  import { dialogs } from "../project/dialogs.svelte";
  import { project } from "../project/project.svelte";
  import { isOpen, side } from "../side/side.svelte";
  import ChangesToolbar from "./ChangesToolbar.svelte";
  import PaneFooter from "./PaneFooter.svelte";
  import ScopeChanges from "./ScopeChanges.svelte";

  const threadId = project.threadId ?? "";
  let shown = $state<ScopeChanges>();

  const attempt = $derived(
    side.attempts.find(({ id }) => side.scope.type === "attempt" && side.scope.attemptId === id),
  );

  // An attempt's diff goes with its copy.
  $effect(() => {
    if (attempt && !isOpen(attempt)) side.setScope({ type: "thread", threadId });
  });

  /** Counting takes git, so it waits until the diff is on screen and has stopped moving. */
  const COUNT_DELAY_MS = 400;
  let own = $state(0);
  $effect(() => {
    if (!side.changes?.turns.length || !project.info?.isGit) return;
    const count = async () => (own = await request({ type: "own_edits", threadId }).catch(() => 0));
    const timer = setTimeout(count, COUNT_DELAY_MS);
    return () => clearTimeout(timer);
  });

  const status = $derived.by(() => {
    if (!project.info?.isGit) return "This folder is not in git, so there is nothing to commit.";
    if (!own) return "";
    return `Your own ${own === 1 ? "uncommitted edit is" : `${plural(own, "uncommitted edit")} are`} left out.`;
  });

  // What a tool or the user's editor wrote is known only by looking, so that is done while the pane shows.
  $effect(() =>
    onUpdate((update) => {
      if (update.type === "event" && update.event.type === "tool_end" && side.changes?.live) side.reloadChanges();
    }),
  );
  onMount(() => {
    if (side.changes?.live) side.reloadChanges();
  });
</script>

<svelte:window onfocus={side.reloadChanges} />

<ChangesToolbar {threadId} onfold={(folded) => shown?.foldAll(folded)} />

{#key side.scope}
  <ScopeChanges bind:this={shown} {threadId} />
{/key}

{#if attempt}
  <PaneFooter status="The project is untouched until you apply this."><ApplyButton {attempt} /></PaneFooter>
{:else if side.changes?.turns.length}
  <PaneFooter {status}>
    {#if project.info?.isGit}
      <Button disabled={side.changes.live} onclick={() => dialogs.show({ type: "commit", threadId })}
        >Commit kept changes…</Button
      >
    {/if}
  </PaneFooter>
{/if}

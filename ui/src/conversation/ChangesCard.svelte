<script lang="ts">
  import Button from "../components/Button.svelte";
  import Card from "../components/Card.svelte";
  import LineCounts from "../components/LineCounts.svelte";
  import { composer } from "../composer/composer.svelte";
  import { plural, sumLines } from "../format/amounts";
  import type { ChangeScope, ChangeSummary } from "../host/protocol";
  import { latestWritingTurn } from "../project/changeActions";
  import { dialogs } from "../project/dialogs.svelte";
  import { project } from "../project/project.svelte";
  import { side } from "../side/side.svelte";
  import TestOutcome from "../testrun/TestOutcome.svelte";
  import { testRun } from "../testrun/testrun.svelte";
  import type { Run } from "../transcript/run.svelte";
  import type { Turn } from "../transcript/turn.svelte";
  import NoticeLine from "./NoticeLine.svelte";

  let { run, turn, changes }: { run: Run; turn: Turn; changes: ChangeSummary } = $props();

  const scope: ChangeScope = $derived({ type: "turn", turnId: turn.id });
  const disabled = $derived(project.working);
  const undone = $derived(project.transcript?.undoneTurns.includes(turn.id));
  // The tests run on the files as they are now, which says nothing of an earlier turn.
  const isLatest = $derived(latestWritingTurn() === turn);
</script>

<Card role="group" aria-label="Changes of this turn">
  <div class="cluster">
    <div class="grow">
      <button type="button" class={{ undone }} title="Show the changes" onclick={() => side.showChanges(scope)}>
        {plural(changes.files.length, "file")} changed <LineCounts {...sumLines(changes.files)} />
      </button>
      {#if undone}
        <span class="small dim">Undone</span>
      {/if}
    </div>
    {#if changes.files.length > 0}
      <div class="cluster">
        {#if undone}
          <Button {disabled} onclick={() => dialogs.undo({ type: "restore", scope })}>Restore turn</Button>
        {:else}
          {#if isLatest}
            <Button disabled={disabled || testRun.running} onclick={() => testRun.start(turn.id)}>Run tests</Button>
          {/if}
          {#if turn.role === "fix"}
            <Button onclick={() => composer.secondOpinion({ type: "turn", turnId: turn.id }, turn.agent)}
              >Get a second opinion</Button
            >
          {/if}
          <Button {disabled} onclick={() => dialogs.undo({ type: "revert", scope })}>Undo turn</Button>
        {/if}
      </div>
    {/if}
  </div>
  {#each changes.unrestorable as message, index (index)}
    <NoticeLine {message} severity="warning" />
  {/each}
  {#if testRun.turnId === turn.id}
    <TestOutcome fixer={run.choiceOf(turn)} />
  {/if}
</Card>

<style>
  button:hover {
    text-decoration: underline;
  }

  .undone {
    margin-right: 4px;
    color: var(--dim);
    text-decoration: line-through;
  }
</style>

<script lang="ts">
  import { agents } from "../agents/agents.svelte";
  import CopyButton from "../components/CopyButton.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import LineCounts from "../components/LineCounts.svelte";
  import { formatUsage, joinParts, plural, sumLines } from "../format/amounts";
  import { formatDuration } from "../format/time";
  import { isOpen, side } from "../side/side.svelte";
  import type { Run } from "../transcript/run.svelte";
  import type { Turn } from "../transcript/turn.svelte";
  import ChangesCard from "./ChangesCard.svelte";
  import { lostItsFooting } from "./failure";
  import NoticeLine from "./NoticeLine.svelte";
  import { progressOf } from "./progress";
  import Resume from "./Resume.svelte";

  /** A card's header already tells the time and the outcome. */
  let { run, turn, inCard = false }: { run: Run; turn: Turn; inCard?: boolean } = $props();

  const MAX_NAMED = 8;

  const { ending, changes } = $derived(turn);
  const tellsEnding = $derived(inCard || !lostItsFooting(run));
  /** A review is resumed as a whole, from its end, and a job by its manager. */
  const resumes = $derived(run.mode !== "review" && !turn.task && turn.role !== "terminal");
  /** An apply asks no model, and what a terminal spent is not known. */
  const spends = $derived(turn.role !== "terminal" && !(run.errand && turn.writes));

  const changedMeanwhile = $derived.by(() => {
    const paths = changes?.files.map((file) => file.path) ?? [];
    if (turn.writes || paths.length === 0) return undefined;
    const named = paths.slice(0, MAX_NAMED).join(", ") + (paths.length > MAX_NAMED ? " and more" : "");
    const count = plural(paths.length, "file");
    return `${count} changed during this read-only turn: ${named}. Nothing was reverted, as the edits may be yours.`;
  });
</script>

<div class="foot" data-outcome={ending?.outcome}>
  {#if tellsEnding && ending?.error && ending.outcome !== "cancelled"}
    <FailureBox failure={ending.error}>
      {#if resumes}
        <Resume {run} {turn} failure={ending.error} />
      {/if}
    </FailureBox>
  {:else if tellsEnding && ending && ending.outcome !== "finished" && (resumes || !inCard)}
    <div class="cluster">
      <span class="dim">{ending.outcome === "cancelled" ? "Stopped." : "The turn did not finish."}</span>
      {#if resumes}
        <Resume {run} {turn} />
      {/if}
    </div>
  {/if}

  {#if changedMeanwhile}
    <NoticeLine message={changedMeanwhile} severity="warning" />
  {/if}
  {#if turn.writes && turn.attempt && changes?.files.length}
    {const attemptId = $derived(turn.attempt)}
    <div>
      <button
        type="button"
        class="link"
        disabled={!side.attempts.some((attempt) => attempt.id === attemptId && isOpen(attempt))}
        onclick={() => side.showChanges({ type: "attempt", attemptId })}
      >
        {plural(changes.files.length, "file")} changed in its copy
      </button>
      <LineCounts {...sumLines(changes.files)} />
    </div>
  {:else if turn.editsProject && changes && changes.files.length + changes.unrestorable.length > 0}
    <ChangesCard {run} {turn} {changes} />
  {:else}
    {#each changes?.unrestorable ?? [] as message, index (index)}
      <NoticeLine {message} severity="warning" />
    {/each}
  {/if}

  {#if ending}
    <div class="usage small dim" data-testid="usage">
      <span class="truncate">
        {joinParts(
          !inCard && formatDuration(ending.durationMs),
          spends && formatUsage(turn.usage),
          !inCard && turn.model && agents.modelName(turn.agent, turn.model),
          turn.writes && changes?.files.length === 0 && "no files changed",
        )}
      </span>
      {#if turn.answer}
        <CopyButton text={turn.answer} label="Copy answer" />
      {/if}
    </div>
  {:else if !turn.waiting}
    <p class="usage small dim" data-testid="progress">{progressOf(turn)}</p>
  {/if}
</div>

<style>
  .foot {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
  }

  .foot > :global(:first-child:not(.usage)) {
    margin-top: 6px;
  }

  .link:disabled {
    color: inherit;
    text-decoration: none;
    cursor: default;
  }

  .usage {
    display: flex;
    align-items: center;
    gap: 4px;
    min-height: 26px;
  }
</style>

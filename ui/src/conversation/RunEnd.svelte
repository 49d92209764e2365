<script lang="ts">
  import Button from "../components/Button.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import { project } from "../project/project.svelte";
  import { side } from "../side/side.svelte";
  import type { Run } from "../transcript/run.svelte";
  import { ownFailure } from "./failure";
  import Resume from "./Resume.svelte";

  /** What the run's turns have not told already. */
  let { run }: { run: Run } = $props();

  const VERDICTS = {
    clean: "The review is clean.",
    findings: "The review left findings.",
    incomplete: "The review is incomplete, which is not an approval.",
  };

  const { result, turns } = $derived(run);
  const failure = $derived(ownFailure(run));
  const isUnfinishedReview = $derived(
    run.mode === "review" && (result?.review ? result.review === "incomplete" : result?.outcome !== "finished"),
  );
</script>

<div class="end" data-testid="run-end" data-outcome={result?.outcome}>
  {#if !result && (run.status || turns.every((turn) => turn.ending))}
    <p class="small dim">{project.stopping ? "Stopping…" : (run.status ?? "Working")}</p>
  {/if}
  {#if failure}
    <FailureBox {failure}>
      {#if run.mode !== "review"}
        <Resume {run} {failure} />
      {/if}
    </FailureBox>
  {/if}
  {#if result && run.mode === "review"}
    <div class="cluster" data-testid="verdict">
      <span class="grow">{VERDICTS[result.review ?? "incomplete"]}</span>
      {#if side.review && !(side.open && side.tab === "findings") && run === project.transcript?.lastRun}
        <Button onclick={() => side.showFindings()}>Show findings</Button>
      {/if}
      {#if isUnfinishedReview && side.review}
        <Resume {run} />
      {/if}
    </div>
  {:else if result?.outcome === "cancelled" && turns.length === 0}
    <div class="cluster"><span class="dim">Stopped.</span><Resume {run} /></div>
  {/if}
</div>

<style>
  .end {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    padding: 4px 0 2px;
  }
</style>

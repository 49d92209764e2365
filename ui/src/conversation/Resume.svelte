<script lang="ts">
  import Button from "../components/Button.svelte";
  import { composer } from "../composer/composer.svelte";
  import NextStep from "../composer/NextStep.svelte";
  import type { Failure, RunOptions } from "../host/protocol";
  import { project } from "../project/project.svelte";
  import type { Run } from "../transcript/run.svelte";
  import type { Turn } from "../transcript/turn.svelte";

  /** With no turn, takes up the run as a whole. */
  let { run, turn, failure }: { run: Run; turn?: Turn; failure?: Failure } = $props();

  const hasBegun = $derived(
    (turn ? [turn] : run.turns).some((turn) => turn.items.some((item) => item.type !== "notice")),
  );

  function options(): RunOptions {
    const agents = turn ? [run.choiceOf(turn)] : run.agents;
    if (run.mode !== "review") {
      return { mode: run.mode, agents, prompt: hasBegun ? "Continue where you left off." : run.prompt };
    }
    return {
      mode: "review",
      agents: [],
      prompt: "",
      review: { scope: { type: "uncommitted" }, step: { type: "retry" } },
    };
  }
</script>

{#if run === project.transcript?.lastRun && !project.working}
  <Button onclick={() => composer.retry(options(), run.prompt)}>
    {hasBegun || run.mode === "review" ? "Resume" : "Try again"}
  </Button>
  {#if failure}
    <NextStep {failure} />
  {/if}
{/if}

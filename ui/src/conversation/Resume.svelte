<script lang="ts">
  import Button from "../components/Button.svelte";
  import { composer } from "../composer/composer.svelte";
  import { usableAgents } from "../composer/modes";
  import NextStep from "../composer/NextStep.svelte";
  import type { AgentChoice, Failure } from "../host/protocol";
  import { project } from "../project/project.svelte";
  import type { Run } from "../transcript/run.svelte";
  import type { Turn } from "../transcript/turn.svelte";

  /** With no turn, takes up the run as a whole. */
  let { run, turn, failure }: { run: Run; turn?: Turn; failure?: Failure } = $props();

  const MAX_STAND_INS = 3;

  const hasBegun = $derived((turn ? [turn] : run.turns).some((turn) => turn.hasBegun));
  const mode = $derived(run.mode === "compare" ? "fix" : run.mode);

  const standIns = $derived(
    turn && failure?.code === "rate_limited" && run.agents.length === 1
      ? usableAgents(mode).filter((agent) => agent.id !== turn.agent && agent.signIn.type !== "signed_out")
      : [],
  );

  function carryOn(choice: AgentChoice) {
    const prompt = hasBegun ? "Continue from where the last turn stopped." : run.prompt;
    const attachments = hasBegun ? [] : run.files;
    composer.retry({ mode, prompt, attachments, agents: [choice], attempt: turn?.attempt }, run.prompt);
  }

  function resume() {
    if (mode === "review") {
      composer.retry(
        { mode, prompt: "", agents: [], review: { scope: { type: "uncommitted" }, step: { type: "retry" } } },
        run.prompt,
      );
    } else if (turn && (hasBegun || !turn.editsProject)) carryOn(run.choiceOf(turn));
    else composer.resend(run.prompt);
  }

  function handOver(agent: string) {
    composer.pick([{ agent }], mode);
    carryOn({ agent });
  }
</script>

{#if run === project.transcript?.lastRun && !run.errand && !project.working}
  {#each standIns.slice(0, MAX_STAND_INS) as agent (agent.id)}
    <Button onclick={() => handOver(agent.id)}>Continue with {agent.shortName}</Button>
  {/each}
  <Button onclick={resume}>{(turn && hasBegun) || mode === "review" ? "Resume" : "Try again"}</Button>
  {#if failure}
    <NextStep {failure} />
  {/if}
{/if}

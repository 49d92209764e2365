<script lang="ts">
  import Button from "../components/Button.svelte";
  import { composer } from "../composer/composer.svelte";
  import { usableAgents } from "../composer/modes";
  import NextStep from "../composer/NextStep.svelte";
  import type { Failure } from "../host/protocol";
  import { project } from "../project/project.svelte";
  import type { Run } from "../transcript/run.svelte";
  import type { Turn } from "../transcript/turn.svelte";
  import { carryOn, modeToResume, resume } from "./resuming";

  /** With no turn, takes up the run as a whole. */
  let { run, turn, failure }: { run: Run; turn?: Turn; failure?: Failure } = $props();

  const MAX_STAND_INS = 3;

  const mode = $derived(modeToResume(run));

  const standIns = $derived(
    turn && failure?.code === "rate_limited" && run.agents.length === 1
      ? usableAgents(mode).filter((agent) => agent.id !== turn.agent && agent.signIn.type !== "signed_out")
      : [],
  );

  function handOver(agent: string) {
    composer.pick([{ agent }], mode);
    carryOn(run, turn, { agent });
  }
</script>

{#if run === project.transcript?.lastRun && !run.errand && !project.working}
  {#each standIns.slice(0, MAX_STAND_INS) as agent (agent.id)}
    <Button onclick={() => handOver(agent.id)}>Continue with {agent.shortName}</Button>
  {/each}
  <Button onclick={() => resume(run, turn)}>{turn?.hasBegun || mode === "review" ? "Resume" : "Try again"}</Button>
  {#if failure}
    <NextStep {failure} />
  {/if}
{/if}

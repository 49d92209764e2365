<script lang="ts">
  import { agents } from "../agents/agents.svelte";
  import Button from "../components/Button.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import Fold from "../components/Fold.svelte";
  import { focusOnMount, isSendKey } from "../components/keys";
  import Output from "../components/Output.svelte";
  import { composer } from "../composer/composer.svelte";
  import { formatDuration } from "../format/time";
  import type { AgentChoice } from "../host/protocol";
  import { project } from "../project/project.svelte";
  import { settings } from "../settings/settings.svelte";
  import { testRun } from "./testrun.svelte";

  /** `fixer` gets the failures. */
  let { fixer }: { fixer: AgentChoice } = $props();
  let command = $state("");

  const { result, failure } = $derived(testRun);

  const saveAndRun = () => command.trim() && testRun.start(testRun.turnId, command.trim());
</script>

<div class="tests" data-testid="tests">
  {#if failure}
    <FailureBox {failure} />
  {:else if testRun.needsCommand}
    <div class="cluster">
      <input
        class="field grow"
        aria-label="Test command"
        placeholder="The command that runs this project’s tests"
        spellcheck="false"
        bind:value={command}
        onkeydown={(event) => isSendKey(event) && saveAndRun()}
        {@attach focusOnMount}
      >
      <Button variant="primary" disabled={!command.trim()} onclick={saveAndRun}>Save and run</Button>
    </div>
  {:else if result}
    <div>
      <Fold open={!result.success}>
        {#snippet line()}
          <span style:color={result.success ? "var(--green)" : "var(--red)"}
            >Tests {result.success ? "passed" : "failed"}</span
          >
          <code class="truncate grow">{result.command}</code>
          <span class="small">{formatDuration(result.durationMs)}</span>
        {/snippet}
        <Output text={result.output || "No output."} follow />
      </Fold>
    </div>
    {#if result.prompt && !project.working}
      {const prompt = $derived(result.prompt)}
      <div>
        <Button onclick={() => composer.run({ mode: "fix", prompt, agents: [fixer] })}>
          Send failures to {agents.shortName(fixer.agent)}
        </Button>
      </div>
    {/if}
  {:else if testRun.running}
    <div class="cluster">
      <span class="dim truncate grow">Running <code>{settings.ofProject?.testCommand}</code></span>
      <Button onclick={() => testRun.stop()}>Stop tests</Button>
    </div>
    {#if testRun.output}
      <Output text={testRun.output} follow />
    {/if}
  {/if}
</div>

<style>
  .tests {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 6px;
    padding-top: 8px;
    border-top: 1px solid var(--line);
  }

  input {
    padding-block: 2px;
  }
</style>

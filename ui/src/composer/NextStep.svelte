<script lang="ts">
  import Button from "../components/Button.svelte";
  import type { Failure, FailureCode } from "../host/protocol";
  import { dialogs } from "../project/dialogs.svelte";
  import { checkpoints } from "./checkpoints.svelte";
  import { composer } from "./composer.svelte";

  /** A button for the step that a failure's hint names, where the window can take it. */
  let { failure }: { failure: Failure } = $props();

  const ABOUT_AGENTS: FailureCode[] = ["agent_disabled", "not_installed", "too_old", "signed_out", "key_refused"];

  function consent() {
    composer.failure = undefined;
    checkpoints.prepare(true);
  }
</script>

{#if failure.code === "needs_trust"}
  <Button onclick={() => dialogs.show({ type: "trust" })}>See the configuration</Button>
{:else if failure.code === "needs_consent"}
  <Button onclick={consent}>Take checkpoints of this folder</Button>
{:else if ABOUT_AGENTS.includes(failure.code)}
  <Button onclick={() => dialogs.show({ type: "agents" })}>Show agents</Button>
{/if}

<script lang="ts">
  import Button from "../components/Button.svelte";
  import { chord } from "../components/keys";
  import { project } from "../project/project.svelte";
  import { composer } from "./composer.svelte";

  let { canSend }: { canSend: boolean } = $props();

  const { draft, mode, interjects, sending, command } = $derived(composer);

  function send(steer = false) {
    composer.focus();
    composer.send(steer);
  }

  function stop() {
    composer.focus();
    project.stop();
  }
</script>

{#if !project.working}
  <Button variant="primary" disabled={!canSend || sending} onclick={() => send()}>
    {mode === "review" ? "Start review" : "Send"}
  </Button>
{:else if canSend && interjects}
  <Button disabled={sending} onclick={() => send()}>Send</Button>
{:else if canSend}
  <Button title="Enter" disabled={sending} onclick={() => send()}>Queue</Button>
  {#if draft.files.length === 0 && !command}
    <Button title={chord("Enter")} disabled={sending} onclick={() => send(true)}>Steer</Button>
  {/if}
{/if}
{#if project.working && !project.elsewhere}
  <Button variant="primary" title={chord(".")} disabled={project.stopping} onclick={stop}>
    {project.stopping ? "Stopping…" : "Stop"}
  </Button>
{/if}

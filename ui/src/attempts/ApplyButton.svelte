<script lang="ts">
  import Button from "../components/Button.svelte";
  import type { Attempt } from "../host/protocol";
  import { project } from "../project/project.svelte";
  import ApplyDialog from "./ApplyDialog.svelte";

  let { attempt }: { attempt: Attempt } = $props();
  let applying = $state(false);
  const ready = $derived(attempt.state === "ready" && attempt.files.length > 0 && !project.working);
</script>

<Button disabled={!ready} onclick={() => (applying = true)}>Apply…</Button>

{#if applying}
  <ApplyDialog {attempt} onclose={() => (applying = false)} />
{/if}

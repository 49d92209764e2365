<script lang="ts">
  import Button from "../components/Button.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import type { Failure } from "../host/protocol";

  let { failure, onretry }: { failure: Failure; onretry: (afresh: boolean) => void } = $props();
</script>

<main>
  <h1>Tercet cannot read its settings</h1>
  <FailureBox {failure} />
  <p class="dim">
    There is no good copy to use instead. The defaults switch every agent on, so Tercet does not take them unless you
    say so. Your threads and checkpoints are not affected.
  </p>
  <div class="cluster">
    <Button variant="primary" onclick={() => onretry(false)}>Try again</Button>
    <Button onclick={() => onretry(true)}>Set the file aside and use the defaults</Button>
  </div>
</main>

<style>
  main {
    display: grid;
    align-content: safe center;
    gap: 14px;
    max-width: 560px;
    height: 100%;
    margin: auto;
    padding: 20px;
    overflow: auto;
  }

  h1 {
    font-size: 19px;
    letter-spacing: -0.01em;
  }
</style>

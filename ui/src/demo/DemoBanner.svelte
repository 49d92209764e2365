<script lang="ts">
  import Button from "../components/Button.svelte";
  import { composer } from "../composer/composer.svelte";
  import { MODES } from "../composer/modes";
  import type { RunOptions } from "../host/protocol";

  let { suggestions }: { suggestions: RunOptions[] } = $props();

  /** The user sends it, having seen what the composer says of its mode. */
  function suggest({ mode, prompt, agents, review }: RunOptions) {
    composer.mode = mode;
    composer.pick(agents);
    if (review) composer.review = structuredClone(review);
    composer.focus();
    composer.input?.select();
    // This way Ctrl Z brings back what was typed before.
    document.execCommand("insertText", false, prompt);
  }
</script>

<section class="cluster" aria-label="Demo">
  <p class="small dim"><b>Demo.</b> These agents are scripts, not models. The rest is real.</p>
  <div class="cluster">
    {#each suggestions as suggestion, index (suggestion)}
      <Button title={suggestion.prompt} onclick={() => suggest(suggestion)}>
        <span class="dim">{index + 1}</span>
        Try {MODES[suggestion.mode].name}
      </Button>
    {/each}
  </div>
</section>

<style>
  section {
    padding: 7px 10px 7px 16px;
    border-bottom: 1px solid var(--line);
    background: var(--sidebar);
  }

  p {
    flex: 1 1 200px;
  }

  b {
    color: var(--text);
    font-weight: 600;
  }
</style>

<script lang="ts">
  import { chord } from "../components/keys";
  import { composer } from "../composer/composer.svelte";
  import { MODE_ORDER, MODES } from "../composer/modes";
  import { project } from "./project.svelte";
</script>

<div class="welcome">
  <div class="inner">
    <h2>What shall we do in {project.info?.name}?</h2>
    {#each MODE_ORDER as mode, index (mode)}
      <button
        type="button"
        class={{ chosen: composer.mode === mode }}
        onclick={() => {
          composer.mode = mode;
          composer.focus();
        }}
      >
        <b>{MODES[mode].name}</b>
        <span class="grow">{MODES[mode].summary}</span>
        <kbd>{chord(String(index + 1))}</kbd>
      </button>
    {/each}
    <p class="small dim"><kbd>{chord("K")}</kbd> lists every command, and <kbd>{chord("/")}</kbd> every shortcut.</p>
  </div>
</div>

<style>
  .welcome {
    display: flex;
    flex: 1;
    min-height: 0;
    padding: 12px var(--gutter);
    overflow: auto;
  }

  .inner {
    flex: 0 1 560px;
    margin: auto;
  }

  h2 {
    padding: 0 12px 12px;
    font-size: 19px;
    letter-spacing: -0.01em;
    overflow-wrap: anywhere;
  }

  button {
    display: flex;
    align-items: baseline;
    gap: 14px;
    width: 100%;
    padding: 7px 12px;
    border-radius: 8px;
    color: var(--dim);
  }

  button:hover {
    background: var(--hover);
  }

  .chosen b {
    color: var(--text);
  }

  b {
    flex: 0 0 62px;
    font-weight: 600;
  }

  p {
    padding: 12px 12px 0;
  }

  p kbd {
    color: var(--text);
  }

  button kbd {
    flex: none;
    font-size: 11px;
  }
</style>

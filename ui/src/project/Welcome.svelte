<script lang="ts">
  import { chord } from "../components/keys";
  import { composer } from "../composer/composer.svelte";
  import { project } from "./project.svelte";

  const MODES = [
    { mode: "ask", name: "Ask", what: "One agent or several read the project and answer. Nothing changes." },
    { mode: "fix", name: "Fix", what: "One agent edits between two checkpoints. You keep or revert each hunk." },
    { mode: "review", name: "Review", what: "Agents check your changes, or each other’s, and report findings." },
  ] as const;
</script>

<div class="welcome">
  <div class="inner">
    <h2>What shall we do in {project.info?.name}?</h2>
    {#each MODES as { mode, name, what }, index (mode)}
      <button
        type="button"
        class={{ chosen: composer.mode === mode }}
        onclick={() => {
          composer.mode = mode;
          composer.focus();
        }}
      >
        <b>{name}</b>
        <span class="grow">{what}</span>
        <kbd>{chord(String(index + 1))}</kbd>
      </button>
    {/each}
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
    max-width: 640px;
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
    flex: 0 0 48px;
    font-weight: 600;
  }

  kbd {
    flex: none;
    font-size: 11px;
  }
</style>

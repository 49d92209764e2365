<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import { agents } from "../agents/agents.svelte";
  import Button from "../components/Button.svelte";
  import type { FileChange, Hunk } from "../host/protocol";
  import { side } from "../side/side.svelte";
  import GapButtons from "./GapButtons.svelte";
  import { getPane } from "./pane.svelte";
  import type { Gap } from "./rows";

  let { file, hunk, gap, startsFile }: { file: FileChange; hunk: Hunk; gap?: Gap; startsFile: boolean } = $props();
  const pane = getPane();
  const kept = $derived(hunk.state === "kept");
  const writer = $derived(side.changes?.turns.at(-1)?.agent);

  function act(action: (path: string, hunk: number) => unknown) {
    pane.cursor.set({ path: file.path, hunk: hunk.id });
    action(file.path, hunk.id);
  }

  function comment(event: Event) {
    event.stopPropagation();
    if (!pane.cursor.isOn(file.path, hunk.id)) pane.cursor.set({ path: file.path, hunk: hunk.id });
    pane.comment();
  }
</script>

<div
  class={["hunk", { current: pane.cursor.isOn(file.path, hunk.id) }]}
  role="group"
  aria-label="Hunk at line {hunk.newStart} of {file.path}"
  data-state={hunk.state}
  onpointerdown={({ target }) =>
    (target as Element).closest("button") || pane.cursor.set({ path: file.path, hunk: hunk.id })}
>
  {#if gap}
    <span class="gap"><GapButtons path={file.path} {gap} ends={startsFile ? ["bottom"] : ["top", "bottom"]} /></span>
  {/if}
  <span class="heading mono dim truncate" title={hunk.heading}
    >{hunk.heading || `Line ${Math.max(hunk.newStart, 1)}`}</span
  >
  {#if hunk.state === "reverted"}
    <span class="small dim truncate"
      >Reverted.{writer && !file.ignored ? ` ${agents.shortName(writer)} will be told.` : ""}</span
    >
    <Button
      key="R"
      tabindex={-1}
      disabled={!pane.canDecide}
      onclick={() => act((path, id) => pane.undo("restore", path, id))}
    >
      Restore
    </Button>
  {:else}
    {#if hunk.state === "committed"}
      <span class="small dim">Committed</span>
    {:else if pane.canDecide}
      {#if pane.canKeep}
        <Button key="Y" tabindex={-1} aria-pressed={kept} onclick={() => act((path, id) => pane.keep(path, id, !kept))}>
          {#if kept}
            <span class="kept"><Check size={13} /> Kept</span>
          {:else}
            Keep
          {/if}
        </Button>
      {/if}
      <Button key="X" tabindex={-1} onclick={() => act((path, id) => pane.undo("revert", path, id))}>Revert</Button>
    {/if}
    {#if !file.ignored}
      <Button key="C" tabindex={-1} onclick={comment}>Comment</Button>
    {/if}
  {/if}
</div>

<style>
  .hunk {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 32px;
    padding: 0 14px;
    background: var(--raised);
  }

  :global([data-diff]:focus-within) .current {
    box-shadow: inset 3px 0 var(--accent);
  }

  .gap {
    display: flex;
    margin: 0 -4px 0 -6px;
  }

  .heading {
    flex: 1;
  }

  .kept {
    display: flex;
    align-items: center;
    gap: 3px;
    color: var(--green);
  }

  @container (max-width: 400px) {
    .hunk :global(kbd) {
      display: none;
    }
  }
</style>

<script lang="ts">
  import { untrack } from "svelte";
  import Button from "../components/Button.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import { side } from "../side/side.svelte";
  import ChangesBar from "./ChangesBar.svelte";
  import DiffList from "./DiffList.svelte";
  import FileList from "./FileList.svelte";
  import PaneMessage from "./PaneMessage.svelte";
  import { openInEditor, Pane, setPane } from "./pane.svelte";
  import UndoDialog from "./UndoDialog.svelte";
  import { view } from "./view.svelte";

  const EMPTY = {
    turn: { title: "This turn changed no files.", hint: "Choose another turn above, or the whole thread." },
    thread: { title: "This thread has changed no files.", hint: "Send a message in Fix, and its edits appear here." },
    attempt: { title: "This attempt changed no files.", hint: "Send it a follow-up from Attempts, or discard it." },
    uncommitted: { title: "Everything is committed.", hint: "Send a message in Fix, and its edits appear here." },
  };

  /** The changes of the scope that is chosen as it mounts. */
  let { threadId }: { threadId: string } = $props();
  const pane = setPane(untrack(() => new Pane(threadId, side.scope)));
  const { files } = pane;

  export function foldAll(folded: boolean) {
    files.setAllOpen(!folded);
  }

  $effect(() => {
    const place = side.revealPlace;
    if (!place || !side.changes) return;
    side.revealPlace = undefined;
    const isHere = files.all.some(({ path }) => path === place.path);
    queueMicrotask(() => (isHere ? pane.show(place.path, place.line) : openInEditor(place.path, place.line)));
  });
</script>

{#if side.changesFailure}
  <div class="failure">
    <FailureBox failure={side.changesFailure}><Button onclick={side.reloadChanges}>Try again</Button></FailureBox>
  </div>
{:else if !side.changes}
  <PaneMessage title="Reading the changes…" />
{:else}
  {#if files.all.length > 0 || side.changes.redo}
    <ChangesBar />
  {/if}
  {#if side.changes.summary.unrestorable.length > 0}
    <details class="small">
      <summary>Not all of this can be undone</summary>
      {#each side.changes.summary.unrestorable as sentence}
        <p class="dim">{sentence}</p>
      {/each}
    </details>
  {/if}
  {#if files.all.length > 0}
    {#if view.fileList && files.listed.length > 0}
      <FileList />
    {/if}
    <DiffList />
  {:else if side.changes.live}
    <PaneMessage title="Nothing has changed yet." hint="Edits appear here as the agent makes them." />
  {:else}
    <PaneMessage {...EMPTY[files.scope.type]} />
  {/if}
{/if}

{#if pane.confirming}
  <UndoDialog target={pane.confirming} onclose={() => (pane.confirming = undefined)} />
{/if}

<style>
  .failure {
    flex: 1;
    padding: 14px;
  }

  details {
    flex: none;
    max-height: 25%;
    padding: 7px 14px;
    overflow-y: auto;
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  summary {
    color: var(--amber);
    cursor: pointer;
  }
</style>

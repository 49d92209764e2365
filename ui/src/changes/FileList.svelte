<script lang="ts">
  import { VList } from "virtua/svelte";
  import { isSendKey } from "../components/keys";
  import FileLabel from "./FileLabel.svelte";
  import { getPane } from "./pane.svelte";

  const ROW = 26;
  const ROWS_SHOWN = 7.5;

  const pane = getPane();
  let filter = $state("");
  const matches = $derived(
    pane.files.listed.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase())),
  );

  function onkeydown(event: KeyboardEvent) {
    if (isSendKey(event) && matches[0]) pane.show(matches[0].path);
  }
</script>

<nav aria-label="Changed files">
  <input
    class="field small"
    type="text"
    aria-label="Filter files"
    placeholder="Filter files"
    bind:value={filter}
    {onkeydown}
  >
  {#if matches.length === 0}
    <p class="small dim">No file matches. Try a shorter part of its path.</p>
  {:else}
    <VList
      data={matches}
      getKey={(file) => file.path}
      itemSize={ROW}
      style="height: min({Math.min(matches.length, ROWS_SHOWN) * ROW}px, 28vh)"
    >
      {#snippet children(file)}
        <button
          type="button"
          style:height="{ROW}px"
          aria-current={pane.cursor.at?.path === file.path}
          onclick={() => pane.show(file.path)}
        >
          <FileLabel {file} />
        </button>
      {/snippet}
    </VList>
  {/if}
</nav>

<style>
  nav {
    display: grid;
    flex: none;
    gap: 4px;
    padding: 8px 0 4px;
    border-bottom: 1px solid var(--line);
  }

  input,
  p {
    margin: 0 14px;
  }

  button {
    display: flex;
    align-items: center;
    gap: 7px;
    width: 100%;
    padding: 0 14px;
    font-size: 12.5px;
  }

  button:hover,
  [aria-current="true"] {
    background: var(--hover);
  }
</style>

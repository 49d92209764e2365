<script lang="ts">
  import List from "@lucide/svelte/icons/list";
  import Button from "../components/Button.svelte";
  import LineCounts from "../components/LineCounts.svelte";
  import { joinParts, plural, sumLines } from "../format/amounts";
  import { side } from "../side/side.svelte";
  import { getPane } from "./pane.svelte";
  import { view } from "./view.svelte";

  const pane = getPane();
  const { files } = pane;
  const reverted = $derived(files.all.every((file) => file.state === "reverted"));
  const status = $derived(
    joinParts(side.changes?.live && "Still changing", view.ignoreWhitespace && "Whitespace hidden"),
  );
</script>

<div class="bar">
  <Button
    variant="quiet"
    title="List the files"
    aria-expanded={view.fileList}
    onclick={() => (view.fileList = !view.fileList)}
  >
    <List size={13} />
    {plural(files.listed.length, "file")}
    <LineCounts {...sumLines(files.listed)} />
  </Button>
  <span class="status small dim truncate" role="status">{status}</span>
  {#if pane.canDecide && side.changes?.redo}
    <Button
      variant="quiet"
      key="Z"
      title="Put back {side.changes.redo}"
      onclick={() => (pane.confirming = { type: "redo" })}
      >Redo</Button
    >
  {/if}
  {#if pane.canDecide && files.all.length > 0 && files.scope.type !== "uncommitted"}
    <Button variant="quiet" onclick={() => pane.undo(reverted ? "restore" : "revert")}>
      {reverted ? "Restore all…" : "Revert all…"}
    </Button>
  {/if}
</div>

<style>
  .bar {
    display: flex;
    flex: none;
    align-items: center;
    gap: 4px;
    height: 33px;
    padding: 0 8px 0 6px;
    border-bottom: 1px solid var(--line);
  }

  .status {
    flex: 1;
  }
</style>

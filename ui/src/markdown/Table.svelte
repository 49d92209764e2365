<script lang="ts">
  import CopyButton from "../components/CopyButton.svelte";
  import { drawing } from "./draw";
  import { type Node, plainText } from "./parse";

  /** `sections` are the head and body of one of a table's `pieces`, which are copied together. */
  let { sections, pieces }: { sections: Node[]; pieces: Node[] } = $props();

  const inside = (node: Node) => (typeof node === "object" && "children" in node ? node.children : []);

  /** Spreadsheets take cells that are parted by tabs. */
  const text = $derived(
    pieces
      .flatMap((piece, index) => inside(piece).slice(index === 0 ? 0 : 1))
      .flatMap(inside)
      .map((row) => inside(row).map(plainText).join("\t"))
      .join("\n"),
  );
</script>

<div class="block">
  <table {@attach drawing(sections)}></table>
  <div class="copy"><CopyButton {text} label="Copy table" /></div>
</div>

<style>
  .block {
    display: flex;
    align-items: flex-start;
    gap: 4px;
  }

  .copy {
    display: flex;
  }
</style>

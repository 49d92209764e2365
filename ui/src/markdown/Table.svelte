<script lang="ts">
  import type { Snippet } from "svelte";
  import CopyButton from "../components/CopyButton.svelte";
  import { type Node, plainText } from "./parse";

  /** `sections` are the table's head and body. */
  let { sections, children }: { sections: Node[]; children: Snippet } = $props();

  const inside = (node: Node) => (typeof node === "object" && "children" in node ? node.children : []);

  /** Spreadsheets take cells that are parted by tabs. */
  const text = $derived(
    sections
      .flatMap(inside)
      .map((row) => inside(row).map(plainText).join("\t"))
      .join("\n"),
  );
</script>

<div class="block">
  <table>
    {@render children()}
  </table>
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
    opacity: 0;
  }

  .block:hover .copy,
  .copy:focus-within {
    opacity: 1;
  }
</style>

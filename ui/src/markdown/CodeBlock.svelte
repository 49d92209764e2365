<script lang="ts">
  import CopyButton from "../components/CopyButton.svelte";
  import { highlight, type Token } from "../highlight";
  import { drawing } from "./draw";
  import type { Node } from "./parse";

  interface Props {
    code: string;
    /** Long code in stretches of whole lines, of which only the last changes. */
    pieces?: string[];
    language: string;
    /** Code gets its colours once it has stopped, so that a frame's cost does not depend on its length. */
    growing: boolean;
  }

  let { code, pieces, language, growing }: Props = $props();
  let colored = $state.raw<{ code: string; nodes: Node[] }>();

  // A block near the end is parsed anew in each frame, and must not be coloured again for that.
  const finished = $derived(growing ? undefined : code);
  const grammar = $derived(language);

  const nodeOf = ({ text, color }: Token): Node =>
    color ? { type: "element", tag: "span", children: [text], attributes: { style: `color: ${color}` } } : text;

  $effect(() => {
    const code = finished;
    if (code === undefined) return;
    highlight(code, grammar).then((lines) => {
      const nodes = lines?.flatMap((line, index) => [index ? "\n" : "", ...line.map(nodeOf)]);
      colored = nodes && { code, nodes };
    });
  });

  const nodes = $derived(colored?.code === code ? colored.nodes : pieces ? undefined : [code]);
</script>

<div class="block">
  <pre
  >{#if nodes}<code {@attach drawing(nodes)}></code>{:else}{#each pieces as piece, index (index)}<code class="piece">{`${piece}\n`}</code>{/each}{/if}</pre>
  <div class="copy"><CopyButton text={code} label="Copy code" /></div>
</div>

<style>
  .block {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    border-radius: 8px;
    background: var(--raised);
  }

  pre {
    grid-area: 1 / 1;
    padding: 10px 12px;
    overflow-x: auto;
    line-height: 1.6;
  }

  .piece {
    display: block;
  }

  .copy {
    display: flex;
    grid-area: 1 / 1;
    place-self: start end;
    margin: 6px;
    border-radius: var(--radius);
  }

  .block:hover .copy,
  .copy:focus-within {
    z-index: 1;
    background: var(--raised);
  }
</style>

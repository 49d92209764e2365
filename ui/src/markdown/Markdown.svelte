<script lang="ts">
  import Square from "@lucide/svelte/icons/square";
  import SquareCheck from "@lucide/svelte/icons/square-check";
  import { untrack } from "svelte";
  import Fold from "../components/Fold.svelte";
  import CodeBlock from "./CodeBlock.svelte";
  import { piecesOf } from "./cut";
  import { drawing, holdsComponent } from "./draw";
  import type { Node } from "./parse";
  import { MarkdownStream } from "./stream";
  import Table from "./Table.svelte";

  interface Props {
    text: string;
    growing?: boolean;
    /** Folds away the JSON that a review's turn ends with, which the Findings pane shows. */
    foldReport?: boolean;
  }

  let { text, growing = false, foldReport = false }: Props = $props();

  const stream = new MarkdownStream();
  const parts = $derived(stream.parse(text, growing));
  /** A part is a new array once it is no longer last. Were `parts` tracked, each frame would visit every block. */
  const endsText = (nodes: Node[]) => nodes === untrack(() => parts.at(-1));
  /** A part that was skipped from the start has a guessed height, and moves the text when it comes into view. */
  const isHuge = $derived(parts.length > 8);

  function isReport(node: Node, isLast: boolean): boolean {
    if (!foldReport || typeof node === "string" || node.type !== "code") return false;
    return (isLast && node.language === "json") || /^\s*\{\s*"findings"/.test(node.code);
  }
</script>

{#snippet show(node: Node, growing: boolean)}
  {#if typeof node === "string"}
    {node}
  {:else if node.type === "code"}
    <CodeBlock code={node.code} pieces={node.pieces} language={node.language} {growing} />
  {:else if node.type === "void"}
    <svelte:element this={node.tag} />
  {:else if node.type === "link"}
    <span {@attach drawing([node])}></span>
  {:else if node.type === "task"}
    {const Box = $derived(node.done ? SquareCheck : Square)}
    <Box size={14} class="task" role="img" aria-label={node.done ? "Done" : "To do"} />
  {:else if node.tag === "table"}
    <Table pieces={piecesOf(node, parts.flat())} sections={node.children} />
  {:else if !holdsComponent(node)}
    <svelte:element
      this={node.tag}
      {...node.attributes}
      data-continues={node.continues}
      {@attach drawing(node.children)}
    />
  {:else}
    <svelte:element this={node.tag} {...node.attributes} data-continues={node.continues}>
      {#each node.children as child, index (index)}
        {@render show(child, growing)}
      {/each}
    </svelte:element>
  {/if}
{/snippet}

<div class="markdown" data-find="yes">
  {#each parts as nodes, part (part)}
    {const isLastPart = $derived(endsText(nodes))}
    {#if nodes.some(holdsComponent)}
      <div class={["part", { skippable: isHuge && !isLastPart }]}>
        {#each nodes as node, index (index)}
          {const isLast = $derived(isLastPart && index === nodes.length - 1)}
          {#if isReport(node, isLast)}
            <div data-testid="report">
              <Fold>
                {#snippet line()}
                  <span class="small">Report as sent</span>
                {/snippet}
                {@render show(node, growing && isLast)}
              </Fold>
            </div>
          {:else}
            {@render show(node, growing && isLast)}
          {/if}
        {/each}
      </div>
    {:else}
      <div class={["part", { skippable: isHuge && !isLastPart }]} {@attach drawing(nodes)}></div>
    {/if}
  {/each}
</div>

<style>
  .markdown {
    min-width: 0;
    line-height: 1.6;
    overflow-wrap: anywhere;
  }

  .part {
    contain-intrinsic-block-size: auto 4000px;
  }

  .skippable {
    content-visibility: auto;
  }

  .part > [data-testid="report"] {
    margin: 2px 0 -6px;
  }

  .markdown :global {
    .part > * + *,
    .part + .part > *,
    :is(li, blockquote) > :is(p, .block):not(:first-child),
    li > .block {
      margin-top: 9px;
    }

    /* Opacity or a position would give each block a layer, and WebKit visits every layer in every frame. */
    .block:not(:hover) > .copy:not(:focus-within) svg {
      visibility: hidden;
    }

    :is(h1, h2, h3, h4, h5, h6) {
      font-size: 1em;
      font-weight: 600;
    }

    .part > :is(h1, h2, h3):not(:first-child),
    .part + .part > :is(h1, h2, h3) {
      margin-top: 16px;
    }

    .part > p[data-continues] {
      margin-top: 0;
    }

    .part > :is(ul, ol)[data-continues] {
      margin-top: 3px;
    }

    :is(h1, h2) {
      font-size: 1.12em;
    }

    strong {
      font-weight: 600;
    }

    :is(ul, ol) {
      padding-left: 24px;
    }

    li + li {
      margin-top: 3px;
    }

    li:has(> .task, > p > .task) {
      list-style: none;
    }

    .task {
      display: inline;
      margin: 0 7px 0 -21px;
      color: var(--dim);
      vertical-align: -2px;
    }

    li::marker {
      color: var(--dim);
    }

    :not(pre) > code {
      padding: 1px 4px;
      border-radius: 4px;
      background: var(--hover);
    }

    blockquote {
      padding-left: 12px;
      border-left: 2px solid var(--line);
      color: var(--dim);
    }

    hr {
      border: 0;
      border-top: 1px solid var(--line);
    }

    table {
      display: block;
      overflow-x: auto;
      border-collapse: collapse;
      overflow-wrap: normal;
    }

    :is(th, td) {
      padding: 4px 18px 4px 0;
      border-bottom: 1px solid var(--line);
      text-align: left;
      vertical-align: top;
    }

    th {
      font-weight: 600;
    }
  }
</style>

<script lang="ts">
  import Square from "@lucide/svelte/icons/square";
  import SquareCheck from "@lucide/svelte/icons/square-check";
  import Fold from "../components/Fold.svelte";
  import CodeBlock from "./CodeBlock.svelte";
  import Link from "./Link.svelte";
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
  const blocks = $derived(stream.parse(text, growing));

  const lastIndex = $derived(blocks.length - 1);

  function isReport(node: Node, isLast: boolean): boolean {
    if (!foldReport || typeof node === "string" || node.type !== "code") return false;
    return (isLast && node.language === "json") || /^\s*\{\s*"findings"/.test(node.code);
  }
</script>

{#snippet show(node: Node, growing: boolean)}
  {#if typeof node === "string"}
    {node}
  {:else if node.type === "code"}
    <CodeBlock code={node.code} language={node.language} {growing} />
  {:else if node.type === "void"}
    <svelte:element this={node.tag} />
  {:else if node.type === "link"}
    <Link target={node.target}>{@render showAll(node.children, growing)}</Link>
  {:else if node.type === "task"}
    {const Box = $derived(node.done ? SquareCheck : Square)}
    <Box size={14} class="task" role="img" aria-label={node.done ? "Done" : "To do"} />
  {:else if node.tag === "table"}
    <Table sections={node.children}>{@render showAll(node.children, growing)}</Table>
  {:else}
    <svelte:element this={node.tag} {...node.attributes}> {@render showAll(node.children, growing)} </svelte:element>
  {/if}
{/snippet}

{#snippet showAll(nodes: Node[], growing: boolean)}
  {#each nodes as node, index (index)}
    {@render show(node, growing)}
  {/each}
{/snippet}

<div class="markdown" data-find="yes">
  {#each blocks as node, index (index)}
    {const isLast = $derived(index === lastIndex)}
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

<style>
  .markdown {
    min-width: 0;
    line-height: 1.6;
    overflow-wrap: anywhere;
  }

  .markdown > [data-testid="report"] {
    margin: 2px 0 -6px;
  }

  .markdown :global {
    > * + *,
    :is(li, blockquote) > :is(p, .block):not(:first-child),
    li > .block {
      margin-top: 9px;
    }

    :is(h1, h2, h3, h4, h5, h6) {
      font-size: 1em;
      font-weight: 600;
    }

    > :is(h1, h2, h3):not(:first-child) {
      margin-top: 16px;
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

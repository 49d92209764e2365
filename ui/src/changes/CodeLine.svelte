<script lang="ts">
  import type { Snippet } from "svelte";
  import { plural } from "../format/amounts";
  import type { Token } from "../highlight";
  import type { Line } from "./lines";
  import { shownRange, spansOf } from "./spans";

  interface Props {
    line: Line;
    /** Which of the line's two numbers to show. */
    oldSide?: boolean;
    tokens?: Token[];
    selected?: boolean;
    /** Its hunk was reverted. */
    faded?: boolean;
    /** Its index in its block. */
    cell?: number;
    cursor?: boolean;
    /** Controls that lie over the line. */
    children?: Snippet;
  }

  const SIGNS = { added: "+", removed: "−", context: "" };
  const FIRST_REACH = 600;
  const FURTHER_REACH = 8000;

  let { line, oldSide, tokens = [], selected = false, faded = false, cell, cursor, children }: Props = $props();
  let reach = $state(FIRST_REACH);
  const range = $derived(shownRange(line, reach));
  const indent = $derived((/^[ \t]*/.exec(line.text)?.[0] ?? "").replaceAll("\t", "    ").length);

  /** A scroll mounts hundreds of spans a frame, too many for an each block with its effects for every one. */
  function write(code: HTMLElement) {
    const nodes = spansOf(line, faded ? [] : tokens, range).map(({ text, color, marked }) => {
      if (!color && !marked) return text;
      const span = document.createElement("span");
      span.textContent = text;
      if (color) span.style.color = color;
      if (marked) span.className = "mark";
      return span;
    });
    code.replaceChildren(...nodes);
  }
</script>

{#snippet more(count: number)}
  <button type="button" class="aside link" onclick={() => (reach += FURTHER_REACH)}>
    … {plural(count, "more character")}
  </button>
{/snippet}

<div
  class={["line mono", line.kind, { selected, faded, tooled: children }]}
  data-cell={cell}
  data-cursor={cursor || undefined}
>
  <span class="gutter" data-sign={SIGNS[line.kind]}>{(oldSide ?? line.kind === "removed") ? line.old : line.new}</span>
  <div class="text" style:--hang={indent ? `${indent + 2}ch` : undefined}>
    {#if range[0] > 0}
      {@render more(range[0])}
    {/if}
    <code {@attach write}></code>
    {#if range[1] < line.text.length}
      {@render more(line.text.length - range[1])}
    {:else if line.noNewline}
      <span class="aside dim">No newline at the end</span>
    {/if}
  </div>
  {@render children?.()}
</div>

<style>
  .line {
    display: flex;
    min-width: 0;
    background: var(--tint, none);
    line-height: 20px;
  }

  .tooled {
    position: relative;
  }

  .added {
    --tint: var(--added-bg);
    --mark: var(--added-mark);
  }

  .removed {
    --tint: var(--removed-bg);
    --mark: var(--removed-mark);
  }

  .faded {
    background: color-mix(in srgb, var(--tint, transparent) 45%, transparent);
    color: var(--dim);
  }

  .gutter {
    flex: none;
    width: calc(var(--digits, 4) * 1ch + 31px);
    padding-right: 7px;
    color: var(--dim);
    text-align: right;
    -webkit-user-select: none;
    user-select: none;
  }

  .gutter::after {
    display: inline-block;
    width: 15px;
    color: var(--text);
    content: attr(data-sign);
  }

  .selected {
    background: color-mix(in srgb, var(--accent) 9%, var(--tint, var(--bg)));
  }

  .selected .gutter {
    box-shadow: inset 3px 0 var(--accent);
    color: var(--text);
  }

  /* Wrapped text hangs, so that it is not taken for a line of its own. */
  .text {
    flex: 1;
    min-width: 0;
    --inset: min(var(--hang, 2ch), var(--deepest-hang, 14ch));
    padding: 0 6px 0 var(--inset);
    text-indent: calc(-1 * var(--inset));
    overflow-wrap: anywhere;
  }

  code {
    white-space: break-spaces;
  }

  code :global(.mark) {
    padding-block: 1px;
    background: var(--mark);
  }

  .faded code :global(.mark) {
    background: var(--tint);
  }

  .aside {
    font: 11px var(--sans);
    text-indent: 0;
    white-space: nowrap;
    -webkit-user-select: none;
    user-select: none;
  }
</style>

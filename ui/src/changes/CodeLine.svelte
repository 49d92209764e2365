<script lang="ts">
  import type { HTMLAttributes } from "svelte/elements";
  import { plural } from "../format/amounts";
  import type { Token } from "../highlight";
  import type { Line } from "./lines";
  import { shownRange, spansOf } from "./spans";

  interface Props extends HTMLAttributes<HTMLDivElement> {
    line: Line;
    /** Which of the line's two numbers to show. */
    oldSide?: boolean;
    tokens?: Token[];
    selected?: boolean;
    /** Its hunk was reverted. */
    faded?: boolean;
  }

  const SIGNS = { added: "+", removed: "−", context: "" };
  const FIRST_REACH = 600;
  const FURTHER_REACH = 8000;

  let { line, oldSide, tokens = [], selected = false, faded = false, children, ...rest }: Props = $props();
  let reach = $state(FIRST_REACH);
  const range = $derived(shownRange(line, reach));
  const indent = $derived((/^[ \t]*/.exec(line.text)?.[0] ?? "").replaceAll("\t", "    ").length);
  const spans = $derived(spansOf(line, faded ? [] : tokens, range));
</script>

{#snippet more(count: number)}
  {#if count > 0}
    <button type="button" class="aside link" onclick={() => (reach += FURTHER_REACH)}>
      … {plural(count, "more character")}
    </button>
  {/if}
{/snippet}

<div class={["line mono", line.kind, { selected, faded }]} {...rest}>
  <span class="gutter" data-sign={SIGNS[line.kind]}>{(oldSide ?? line.kind === "removed") ? line.old : line.new}</span>
  <div class="text" style:--hang="{indent + 2}ch">
    {@render more(range[0])}
    <code data-find="yes">
      {#each spans as span}
        <span class={{ mark: span.marked }} style:color={span.color}>{span.text}</span>
      {/each}
    </code>
    {@render more(line.text.length - range[1])}
    {#if line.noNewline}
      <span class="aside dim">No newline at the end</span>
    {/if}
  </div>
  {@render children?.()}
</div>

<style>
  .line {
    position: relative;
    display: flex;
    min-width: 0;
    background: var(--tint, none);
    line-height: 20px;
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
    --inset: min(var(--hang), var(--deepest-hang, 14ch));
    padding: 0 6px 0 var(--inset);
    text-indent: calc(-1 * var(--inset));
    overflow-wrap: anywhere;
  }

  code {
    white-space: break-spaces;
  }

  .mark {
    padding-block: 1px;
    background: var(--mark);
  }

  .faded .mark {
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

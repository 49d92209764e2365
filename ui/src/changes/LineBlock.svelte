<script lang="ts">
  import MessageSquarePlus from "@lucide/svelte/icons/message-square-plus";
  import SquareArrowOutUpRight from "@lucide/svelte/icons/square-arrow-out-up-right";
  import type { FileChange, Hunk } from "../host/protocol";
  import CodeLine from "./CodeLine.svelte";
  import { colourLines } from "./colours.svelte";
  import { type Cells, placeOf } from "./lines";
  import { getPane, openInEditor } from "./pane.svelte";

  interface Props {
    file: FileChange;
    cells: Cells[];
    /** The lines around these, which decide their colours. */
    passage: Cells[];
    hunk?: Hunk;
  }

  let { file, cells, passage, hunk }: Props = $props();
  const pane = getPane();
  const { cursor } = pane;
  const path = $derived(file.path);
  const around = $derived([...new Set(passage.flat())].filter((line) => line !== undefined));
  const tokensOf = colourLines(
    () => path,
    () => around,
  );
  const split = $derived(cells[0]?.length === 2);
  const digits = $derived(Math.max(String(pane.files.diff(path)?.newLineCount).length, split ? 2 : 4));
  const lines = $derived(cells.flat());
  let hovered = $state(-1);

  const cellOf = ({ target }: Event) =>
    Number((target as Element).closest<HTMLElement>("[data-cell]")?.dataset.cell ?? -1);
  const inGutter = ({ target }: Event) => (target as Element).matches(".gutter");

  /** Pressing on a line's number and dragging over others starts a comment on them all. */
  function onpointerdown(event: PointerEvent) {
    const line = lines[cellOf(event)];
    if (!line || event.button !== 0 || (event.target as Element).closest("button")) return;
    cursor.selectLine(path, line, hunk, event.shiftKey);
    if (!inGutter(event)) return;
    pane.dragging = true;
    const release = () => {
      pane.dragging = false;
      pane.comment(event.shiftKey);
    };
    addEventListener("pointerup", release, { once: true });
  }

  function onpointerover(event: PointerEvent) {
    hovered = cellOf(event);
    const line = lines[hovered];
    if (line && pane.dragging && cursor.at?.path === path) cursor.selectLine(path, line, hunk, true);
  }
</script>

{#snippet tools()}
  {#if !file.ignored}
    <span class="invitation" aria-hidden="true"><MessageSquarePlus size={12} /></span>
  {/if}
  {#if file.kind !== "deleted" && pane.canOpen}
    <button
      type="button"
      tabindex="-1"
      aria-label="Open this line in your editor"
      title="Open in your editor (O)"
      onclick={() => openInEditor(path, lines[hovered]?.new)}
    >
      <SquareArrowOutUpRight size={12} />
    </button>
  {/if}
{/snippet}

<!-- svelte-ignore a11y_no_static_element_interactions (the list has a key for all that the pointer does here) -->
<div
  class={["block", { split, commentable: !file.ignored }]}
  style:--digits={digits}
  {onpointerdown}
  {onpointerover}
  onpointerleave={() => (hovered = -1)}
>
  {#each lines as line, index}
    {#if line}
      {const selected = $derived(cursor.selects(path, line))}
      <CodeLine
        line={file.content === "symlink" ? { ...line, noNewline: false } : line}
        oldSide={split ? index % 2 === 0 : undefined}
        tokens={tokensOf(line)}
        {selected}
        faded={hunk?.state === "reverted"}
        cell={index}
        cursor={selected && placeOf(line) === cursor.at?.place}
        children={hovered === index && !pane.dragging ? tools : undefined}
      />
    {:else}
      <div class="blank"></div>
    {/if}
  {/each}
</div>

<style>
  .split {
    --deepest-hang: 4ch;
    display: grid;
    grid-template-columns: 1fr 1fr;
  }

  .split > :global(:nth-child(even)) {
    border-left: 1px solid var(--line);
  }

  .blank {
    background: var(--raised);
  }

  .commentable :global(.gutter) {
    cursor: pointer;
  }

  .invitation,
  button {
    position: absolute;
    top: 1px;
    display: grid;
    place-items: center;
    width: 20px;
    height: 18px;
    border-radius: 4px;
  }

  /* It lies over the sign, and a press on it reaches the line's number. */
  .invitation {
    left: calc(var(--digits) * 1ch + 11px);
    width: 18px;
    background: var(--accent);
    color: var(--on-accent);
    pointer-events: none;
  }

  button {
    right: 2px;
    background: var(--popup);
    box-shadow: 0 0 0 1px var(--line);
    color: var(--dim);
  }

  button:hover {
    color: var(--text);
  }
</style>

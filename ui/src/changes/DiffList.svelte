<script lang="ts">
  import { bareKey } from "../components/keys";
  import InlineFinding from "../findings/InlineFinding.svelte";
  import CommentCard from "./CommentCard.svelte";
  import { holds } from "./cursor.svelte";
  import FileFacts from "./FileFacts.svelte";
  import FileHead from "./FileHead.svelte";
  import type { FileSection } from "./files.svelte";
  import GapButtons from "./GapButtons.svelte";
  import HunkHead from "./HunkHead.svelte";
  import { SHORTCUTS } from "./keys";
  import LineBlock from "./LineBlock.svelte";
  import PendingDiff from "./PendingDiff.svelte";
  import { getPane } from "./pane.svelte";
  import type { Row } from "./rows";
  import VirtualSections from "./VirtualSections.svelte";

  const pane = getPane();
  const { cursor, files } = pane;
  const id = $props.id();
  let list = $state<VirtualSections<FileSection>>();
  /** Keys take effect in the order typed, although some wait for the engine. */
  let typed: Promise<unknown> = Promise.resolve();

  $effect(() => {
    pane.list = list;
  });

  /** Moves a cursor that cannot be seen to the first hunk that can, and tells whether it had to. */
  function fetchCursor(): boolean {
    const shown = list?.onScreen() ?? [];
    const { path, hunk, place } = cursor.at ?? {};
    const hunkOf = (row: Row) => ("hunk" in row ? row.hunk?.id : undefined);
    const isUnder = ({ row }: { row: Row }) => (place === undefined ? hunkOf(row) === hunk : holds(row, place));
    const own = shown.find(({ section }) => section.key === path);
    if (own && ((hunk ?? place) === undefined || own.rows.some(isUnder))) return false;
    const [first] = shown;
    const firstHunk = first?.rows.map(({ row }) => hunkOf(row)).find((hunk) => hunk !== undefined);
    if (first) cursor.set({ path: first.section.key, hunk: firstHunk });
    return true;
  }

  function onkeydown(event: KeyboardEvent) {
    const key = bareKey(event);
    const shortcut = SHORTCUTS.find(({ keys }) => key && keys.includes(key));
    if (!key || !shortcut) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.repeat && !shortcut.moves) return;
    list?.focus();
    typed = typed.then(async () => {
      // A key must never decide on a hunk that the user has scrolled away from.
      if (pane.confirming || (fetchCursor() && key !== "z")) return;
      const before = cursor.at;
      await shortcut.run(pane, key, event.shiftKey);
      if (cursor.at !== before) pane.showCursor();
    });
  }

  /** A row's buttons come and go, so the list itself holds the focus. */
  function onclick({ target }: MouseEvent) {
    if ((target as Element).closest("button[tabindex='-1']") && !pane.confirming) list?.focus();
  }

  const whereabouts = $derived.by(() => {
    if (!cursor.at) return "";
    const { path, place } = cursor.at;
    if (place !== undefined) {
      const lines = cursor.lines();
      return lines.length > 1
        ? `${lines.length} lines`
        : lines.map((line) => `${line.kind} ${line.new}: ${line.text.slice(0, 200)}`);
    }
    const hunks = files.diff(path)?.hunks ?? [];
    const { hunk } = cursor;
    return hunk ? `${path}, hunk ${hunks.indexOf(hunk) + 1} of ${hunks.length}, ${hunk.state}` : path;
  });
</script>

<VirtualSections
  bind:this={list}
  sections={files.sections}
  onnear={(sections) => files.approach(sections)}
  aria-label="Diff"
  aria-describedby={id}
  tabindex={0}
  data-diff
  onfocus={({ currentTarget }) => currentTarget.matches(":focus-visible") && !cursor.at && fetchCursor()}
  {onkeydown}
  {onclick}
>
  {#snippet head(section)}
    <FileHead {section} />
  {/snippet}
  {#snippet row(row, { file })}
    {#if !file}
      <!-- The head of the ignored group has no rows. -->
    {:else if row.type === "lines"}
      <LineBlock {file} cells={row.cells} passage={row.passage} hunk={row.hunk} />
    {:else if row.type === "hunk"}
      <HunkHead {file} hunk={row.hunk} gap={row.gap} startsFile={row.startsFile} />
    {:else if row.type === "tail"}
      <div class="tail"><GapButtons path={file.path} gap={row.gap} ends={["top"]} labelled /></div>
    {:else if row.type === "comment"}
      <div class="note"><CommentCard comment={row.comment} /></div>
    {:else if row.type === "finding"}
      <div class="note"><InlineFinding finding={row.finding} /></div>
    {:else if row.type === "facts"}
      <FileFacts {file} />
    {:else}
      <PendingDiff {file} />
    {/if}
  {/snippet}
</VirtualSections>

<p {id} hidden>J and K move between hunks. Y keeps, X reverts, R restores and C comments.</p>
<p class="visually-hidden" role="status">{pane.announcement} {whereabouts}</p>

<style>
  .tail {
    display: flex;
    height: 24px;
    padding-left: 8px;
    border-bottom: 1px solid var(--line);
  }

  .note {
    padding: 8px 14px 8px 44px;
  }

  @container (max-width: 400px) {
    .note {
      padding-left: 14px;
    }
  }
</style>

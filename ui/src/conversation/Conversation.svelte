<script lang="ts">
  import ArrowDown from "@lucide/svelte/icons/arrow-down";
  import { tick, untrack } from "svelte";
  import { on } from "svelte/events";
  import { Virtualizer } from "virtua/svelte";
  import Button from "../components/Button.svelte";
  import { composer } from "../composer/composer.svelte";
  import { find } from "../find/find.svelte";
  import { notices } from "../notices/notices.svelte";
  import type { Row, Run } from "../transcript/run.svelte";
  import type { Transcript } from "../transcript/transcript.svelte";
  import { isPending } from "../transcript/turn.svelte";
  import ConversationRow from "./ConversationRow.svelte";
  import { jump } from "./jump";

  let { transcript }: { transcript: Transcript } = $props();

  /** In pixels: how near the end counts as the end, and how near the start loads the page before. */
  const END_SLACK = 6;
  const START_SLACK = 800;
  /** How much of the view a page key moves. */
  const PAGE = 0.875;

  let scroller = $state<HTMLElement>();
  let list = $state<Virtualizer<Row>>();
  /** The view follows the end until the user scrolls up. */
  let following = $state(true);
  let atEnd = $state(true);
  let prepending = $state(false);
  let loadingEarlier = $state(false);
  let earlierFailed = $state(false);
  let seen = { top: 0, height: 0 };
  /**
   * When rows are put before its own, the list scrolls by their height and keeps the rows it has mounted until that
   * scroll is reported. Before it is laid out it has mounted none, and may have nothing to scroll: it would stay blank.
   */
  let laidOut = $state(false);

  const rows = $derived(transcript.rows);

  const waitsForUser = (row: Row) =>
    row.type === "item" ? isPending(row.item) : row.type === "columns" && row.turns.some((turn) => turn.waiting);

  /** Open cards stay mounted, so that a half-written answer survives scrolling. */
  const openCards = $derived.by(() => {
    const latest = transcript.lastRun?.rows ?? [];
    return latest.flatMap((row, index) => (waitsForUser(row) ? [rows.length - latest.length + index] : []));
  });

  function measure(box: HTMLElement) {
    seen = { top: box.scrollTop, height: box.scrollHeight };
    atEnd = seen.height - seen.top - box.clientHeight <= END_SLACK;
    if (seen.top < START_SLACK && (atEnd || !following)) loadEarlier();
  }

  function onscroll({ currentTarget: box }: { currentTarget: HTMLElement }) {
    // The list also scrolls by itself, as rows are measured, but then its height changes too.
    const userWentUp = box.scrollTop < seen.top && box.scrollHeight === seen.height;
    const wentDown = box.scrollTop > seen.top;
    measure(box);
    if (atEnd && wentDown) following = true;
    else if (userWentUp && !atEnd) following = false;
  }

  function onwheel(event: WheelEvent) {
    if (event.deltaY < 0 && seen.top > 0) following = false;
  }

  async function onresize() {
    await tick();
    if (!scroller) return;
    if (following) scroller.scrollTop = scroller.scrollHeight;
    measure(scroller);
    if (atEnd && scroller.scrollTop === 0) following = true;
  }

  function onlayout() {
    laidOut = true;
    onresize();
  }

  const canLoadEarlier = $derived(laidOut && !loadingEarlier && transcript.earlier !== undefined);

  async function loadEarlier() {
    if (!canLoadEarlier) return;
    loadingEarlier = true;
    earlierFailed = !(await notices.attempt(transcript.loadEarlier(() => (prepending = true), isEnough)));
    await tick();
    prepending = loadingEarlier = false;
  }

  function jumpToEnd() {
    following = true;
    onresize();
  }

  jump.toCardOrEnd = () => {
    const [card] = openCards;
    if (card === undefined) return jumpToEnd();
    list?.scrollToIndex(card, { align: "nearest" });
    scroller?.querySelector<HTMLElement>("[data-needs-you]")?.focus({ preventScroll: true });
  };

  jump.byPages = (count) => scroller?.scrollBy(0, count * scroller.clientHeight * PAGE);

  /** What the user unfolds should open in place, not push the view to the end. */
  function holdStillForFold({ target }: Event) {
    if ((target as Element).closest("[data-fold], summary")) following = false;
  }

  const needsUser = $derived(openCards.length > 0);

  // Sending a message or answering the last card leads on to what comes of it.
  $effect(() => {
    if (composer.sending) jumpToEnd();
  });
  $effect(() => {
    if (!needsUser) jumpToEnd();
  });

  function showRow(key: string) {
    following = false;
    const index = rows.findIndex((row) => row.key === key);
    if (index >= 0) list?.scrollToIndex(index, { align: "start" });
  }

  const wantedRun = $derived(find.wish.runId);
  const holdsWantedRun = (runs: Run[]) => runs.some(({ id }) => id === wantedRun);
  const hasWantedRun = $derived(holdsWantedRun(transcript.runs));

  /** Finding needs every page, and revealing a run needs those back to it. */
  const isEnough = (page: Run[]) => !find.shown && (!wantedRun || hasWantedRun || holdsWantedRun(page));

  $effect(() => {
    if (!isEnough([]) && canLoadEarlier && !earlierFailed) untrack(loadEarlier);
  });

  $effect(() => {
    const { runId } = find.wish;
    if (runId && hasWantedRun && list) tick().then(() => showRow(runId));
  });
</script>

{#if find.shown && scroller}
  {const box = $derived(scroller)}
  {#await import("../find/FindBar.svelte") then { default: FindBar }}
    <FindBar {transcript} scroller={box} {showRow} onmatch={() => (following = false)} />
  {/await}
{/if}
<div class="conversation">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
  <section
    tabindex="0"
    aria-label="Conversation"
    bind:this={scroller}
    {onscroll}
    {onwheel}
    {@attach (box) => on(box, "click", holdStillForFold, { capture: true })}
  >
    <Virtualizer
      bind:this={list}
      data={rows}
      getKey={(row) => row.key}
      shift={prepending}
      keepMounted={openCards}
      startMargin={10}
      bufferSize={500}
      onresize={onlayout}
    >
      {#snippet children(row)}
        <ConversationRow {row} />
      {/snippet}
    </Virtualizer>
  </section>
  {#if !following && !atEnd}
    <div class={["jump", needsUser && "amber"]}>
      <Button onclick={jump.toCardOrEnd}>
        <ArrowDown size={13} />
        {needsUser ? "Needs you" : "Latest"}
      </Button>
    </div>
  {/if}
</div>

<style>
  .conversation {
    position: relative;
    flex: 1;
    min-height: 0;
  }

  section {
    height: 100%;
    padding: 10px 0;
    overflow: hidden auto;
    outline-offset: -2px;
  }

  /* The list turns the pointer off while it scrolls, and following a stream never stops scrolling. */
  section > :global(div) {
    /* biome-ignore lint/complexity/noImportantStyles: it must win over an inline style */
    pointer-events: auto !important;
  }

  .jump {
    position: absolute;
    bottom: 10px;
    left: 50%;
    display: flex;
    translate: -50%;
    border-radius: var(--radius);
    background: var(--popup);
    box-shadow: var(--shadow);
  }
</style>

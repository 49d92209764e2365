<script lang="ts">
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import ChevronUp from "@lucide/svelte/icons/chevron-up";
  import X from "@lucide/svelte/icons/x";
  import { untrack } from "svelte";
  import Button from "../components/Button.svelte";
  import { isComposing } from "../components/keys";
  import { composer } from "../composer/composer.svelte";
  import type { Transcript } from "../transcript/transcript.svelte";
  import { find } from "./find.svelte";
  import { findMatches, MAX_MATCHES, type Match, rangesIn } from "./matches";

  interface Props {
    transcript: Transcript;
    scroller: HTMLElement;
    /** Brings a row into the virtual list. */
    showRow: (key: string) => void;
    onmatch: () => void;
  }

  let { transcript, scroller, showRow, onmatch }: Props = $props();

  /** A streaming reply is searched again this often, not with every frame. */
  const RECOUNT_MS = 400;
  /** The list moves rows while it measures them, so a match is held in view for this long. */
  const SETTLE_MS = 600;

  let matches = $state.raw<Match[]>([]);
  let current = $state.raw<Match>();
  let holdUntil = 0;

  const isWhole = $derived(transcript.earlier === undefined);
  const index = $derived(matches.findIndex(({ row, nth }) => row.key === current?.row.key && nth === current.nth));
  const count = $derived.by(() => {
    if (!find.query) return "";
    if (matches.length === 0) return isWhole ? "No matches" : "Loading…";
    return `${index + 1} of ${matches.length}${matches.length === MAX_MATCHES || !isWhole ? "+" : ""}`;
  });

  function goTo(match: Match | undefined) {
    current = match;
    if (!match) return;
    onmatch();
    for (const fold of match.folds) fold.open = true;
    if (!rowElement(match)) showRow(match.row.key);
    holdUntil = performance.now() + SETTLE_MS;
  }

  const step = (by: number) => goTo(matches.at((Math.max(index, -Math.max(by, 0)) + by) % matches.length));
  const rowElement = ({ row }: Match) => scroller.querySelector(`[data-row="${CSS.escape(row.key)}"]`);
  const recount = () => (matches = findMatches(transcript.rows, find.query));

  // The newest match is the nearest to where a thread is read.
  $effect(() => {
    const [{ runId }, query, whole] = [find.wish, find.query, isWhole && transcript.loaded];
    untrack(() => {
      matches = findMatches(transcript.rows, query);
      if (!runId) goTo(matches.at(-1));
      else if (whole) goTo(matches.find(({ row }) => row.run.id === runId));
    });
  });

  $effect(() => {
    const timer = transcript.running ? setInterval(recount, RECOUNT_MS) : undefined;
    untrack(recount);
    return () => clearInterval(timer);
  });

  function bringIntoView(range: Range) {
    for (let box = range.startContainer.parentElement; box && scroller.contains(box); box = box.parentElement) {
      const [inner, outer] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
      if (inner.top < outer.top || inner.bottom > outer.bottom)
        box.scrollTop += inner.top - outer.top - outer.height / 2;
      if (inner.left < outer.left || inner.right > outer.right)
        box.scrollLeft += inner.left - outer.left - outer.width / 2;
    }
  }

  // Highlights are ranges, which leave the page's elements as they are, and are drawn again when those change.
  $effect(() => {
    const [query, match] = [find.query, current];
    if (!query) return;
    let frame = 0;
    const paint = () => {
      frame = 0;
      const row = match && rowElement(match);
      const own = row ? rangesIn(row, query) : [];
      const range = own[Math.min(match?.nth ?? 0, own.length - 1)];
      const all = [...scroller.querySelectorAll("[data-row]")].flatMap((row) => rangesIn(row, query));
      CSS.highlights?.set("found", new Highlight(...all));
      CSS.highlights?.set("current", new Highlight(...(range ? [range] : [])));
      if (!match || performance.now() > holdUntil) return;
      if (range) bringIntoView(range);
      else showRow(match.row.key);
      schedule();
    };
    const schedule = () => (frame ||= requestAnimationFrame(paint));
    const observer = new MutationObserver(schedule);
    observer.observe(scroller, { childList: true, characterData: true, subtree: true });
    schedule();
    return () => {
      observer.disconnect();
      cancelAnimationFrame(frame);
      CSS.highlights?.clear();
    };
  });

  function close() {
    find.close();
    composer.focus();
  }

  function onkeydown(event: KeyboardEvent) {
    if (isComposing(event)) return;
    if (event.key === "Enter") step(event.shiftKey ? -1 : 1);
    else if (event.key === "Escape") close();
  }

  function takeFocus(input: HTMLInputElement) {
    if (!find.wish) return;
    input.focus();
    input.select();
  }
</script>

<search aria-label="Find in thread">
  <input
    class="grow"
    aria-label="Find"
    placeholder="Find in thread"
    spellcheck="false"
    bind:value={find.query}
    {onkeydown}
    oninput={() => (find.wish.runId = undefined)}
    {@attach takeFocus}
  >
  <span class="small dim" role="status">{count}</span>
  <Button variant="quiet" aria-label="Previous match" disabled={!matches.length} onclick={() => step(-1)}
    ><ChevronUp size={14} /></Button
  >
  <Button variant="quiet" aria-label="Next match" disabled={!matches.length} onclick={() => step(1)}
    ><ChevronDown size={14} /></Button
  >
  <Button variant="quiet" aria-label="Close find" onclick={close}><X size={14} /></Button>
</search>

<style>
  search {
    display: flex;
    flex: none;
    align-items: center;
    padding: 4px 12px 4px var(--gutter);
    border-bottom: 1px solid var(--line);
  }

  input {
    padding: 3px 0;
    border: 0;
    outline: none;
    background: none;
  }

  span {
    margin: 0 8px;
    white-space: nowrap;
    font-variant-numeric: tabular-nums;
  }

  /* Only in `main`: WebKit would paint a dialog's title too. */
  :global(main ::highlight(found)) {
    background-color: #eab45255;
  }

  :global(main ::highlight(current)) {
    background-color: #f5c044;
    color: #1c1e24;
  }
</style>

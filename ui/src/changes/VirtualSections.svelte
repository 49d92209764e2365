<script lang="ts" generics="S extends Section">
  import { flushSync, type Snippet, untrack } from "svelte";
  import type { HTMLAttributes } from "svelte/elements";
  import { Layout, type Section, type Spot } from "./layout";

  // The conversation's list remembers heights by index. Here rows appear in the middle as diffs load,
  // so heights and the scroll position are held by key.

  interface Props extends HTMLAttributes<HTMLElement> {
    sections: S[];
    head: Snippet<[S]>;
    row: Snippet<[S["rows"][number], S]>;
    /** Told which sections are within two screens of the viewport. */
    onnear: (sections: S[]) => void;
  }

  const OVERSCAN = 240;

  let { sections, head, row, onnear, ...rest }: Props = $props();
  let scroller: HTMLElement;
  let content: HTMLDivElement;
  let top = $state(0);
  let viewport = $state(innerHeight);
  let measurements = $state(0);

  const measured = new Map<string, Map<string | undefined, number>>();
  const layout = $derived.by(() => {
    void measurements;
    return new Layout(sections, measured);
  });
  const mounted = $derived(layout.between(top - OVERSCAN, top + viewport + OVERSCAN));

  const observer = new ResizeObserver((entries) => {
    let changed = false;
    for (const { target, contentRect } of entries) {
      const { section, row, guess } = (target as HTMLElement).dataset;
      if (section === undefined || contentRect.width === 0) continue;
      const known = measured.get(section) ?? new Map();
      changed ||= contentRect.height !== (known.get(row) ?? Number(guess));
      measured.set(section, known.set(row, contentRect.height));
    }
    if (changed) measurements += 1;
  });

  function measure(element: HTMLElement) {
    observer.observe(element);
    return () => observer.unobserve(element);
  }

  function scrollTo(position: number) {
    scroller.scrollTop = position;
    top = scroller.scrollTop;
  }

  // Keeps what is on screen in place when something above it grows or shrinks, before rows are chosen.
  let before: Layout<S> | undefined;
  $effect.pre(() => {
    const now = layout;
    untrack(() => {
      if (before) {
        const position = scroller.scrollTop;
        const shift = position > 0 ? now.shiftSince(before, position, position + viewport) : 0;
        content.style.height = `${now.height}px`;
        if (shift !== 0 || position > now.height - viewport) scrollTo(position + shift);
      }
      before = now;
    });
  });

  $effect(() => {
    onnear(layout.between(top - viewport, top + 3 * viewport).map(({ section }) => section));
  });

  export function focus() {
    scroller.focus({ preventScroll: true });
  }

  /** What can be seen now, from the top down. */
  export function onScreen() {
    return layout.between(top, top + viewport);
  }

  export function scrollToSection(key: string) {
    flushSync();
    scrollTo(layout.find({ section: key })?.top ?? top);
  }

  /** Brings a spot into view, and then the element in it that matches `selector`. A spot far away goes to the top. */
  export function reveal(spot: Spot, selector?: string) {
    flushSync();
    const place = layout.find(spot);
    if (!place) return;
    const lookAhead = selector ? place.top - place.bottom : viewport / 3;
    const above = selector ? place.bottom < top : place.top - place.covered < top;
    if (above || place.bottom + lookAhead > top + viewport) scrollTo(place.top - place.covered);
    flushSync();
    const bounds = selector && scroller.querySelector(selector)?.getBoundingClientRect();
    if (!bounds) return;
    const frame = scroller.getBoundingClientRect();
    const [over, under] = [frame.top + place.covered - bounds.top, bounds.bottom - frame.bottom];
    if (over > 0 || under > 0) scrollTo(scroller.scrollTop + (over > 0 ? -over : under));
  }
</script>

<section
  class="scroller"
  bind:this={scroller}
  bind:clientHeight={viewport}
  onscroll={() => (top = scroller.scrollTop)}
  {...rest}
>
  <div class="content" bind:this={content} style:height="{layout.height}px">
    {#each mounted as { section, top, height, rows } (section.key)}
      <div class="placed" style:top="{top}px" style:height="{height}px">
        <div class="head" data-section={section.key} data-guess={section.height} {@attach measure}>
          {@render head(section)}
        </div>
        {#each rows as { row: item, start } (item.key)}
          <div
            class="placed"
            style:top="{start}px"
            data-section={section.key}
            data-row={item.key}
            data-guess={item.height}
            {@attach measure}
          >
            {@render row(item, section)}
          </div>
        {/each}
      </div>
    {/each}
  </div>
</section>

<style>
  .scroller {
    flex: 1;
    min-height: 0;
    overflow: hidden auto;
    overflow-anchor: none;
    outline: none;
    container-type: inline-size;
  }

  .content {
    position: relative;
  }

  .placed {
    position: absolute;
    width: 100%;
  }

  [data-row] {
    contain: content;
  }

  .head {
    position: sticky;
    z-index: 1;
    top: 0;
  }
</style>

<script lang="ts">
  import type { Range } from "./layout.svelte";

  interface Props {
    label: string;
    width: Range;
    /** 1 when the column lies to the left, and so grows as the splitter moves right. */
    direction: 1 | -1;
    onresize: (width: number) => void;
  }

  let { label, width, direction, onresize }: Props = $props();
  let drag = $state.raw<{ x: number; width: number }>();

  const KEY_STEP = 24;

  function onpointerdown(event: PointerEvent & { currentTarget: HTMLElement }) {
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    drag = { x: event.clientX, width: width.value };
  }

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowLeft: -KEY_STEP, ArrowRight: KEY_STEP }[event.key];
    if (step) onresize(width.value + step * direction);
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (a focusable separator is a widget) -->
<div
  role="separator"
  aria-orientation="vertical"
  aria-label={label}
  aria-valuenow={width.value}
  aria-valuemin={width.min}
  aria-valuemax={width.max}
  tabindex="0"
  class={{ dragging: drag }}
  {onpointerdown}
  onpointermove={(event) => drag && onresize(drag.width + (event.clientX - drag.x) * direction)}
  onlostpointercapture={() => (drag = undefined)}
  {onkeydown}
></div>

<style>
  div {
    position: relative;
    z-index: 2;
    flex: none;
    width: 1px;
    background: var(--line);
    cursor: col-resize;
  }

  div::after {
    position: absolute;
    inset: 0 -4px 0 -2px;
    content: "";
  }

  div:hover,
  .dragging {
    background: var(--control-line);
  }
</style>

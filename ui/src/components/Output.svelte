<script lang="ts">
  import { parseAnsi } from "./ansi";

  interface Props {
    text: string;
    /** The view stays at the end as the text grows. */
    follow?: boolean;
    /** Find in thread counts this text, and so highlights it. */
    findable?: boolean;
  }

  let { text, follow = false, findable = false }: Props = $props();

  const spans = $derived(parseAnsi(text.trimEnd()));

  function scrollToEnd(box: HTMLElement) {
    if (follow && spans.length > 0) box.scrollTop = box.scrollHeight;
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
<pre
  tabindex="0"
  data-find={findable ? "yes" : "no"}
  {@attach scrollToEnd}
>{#each spans as span, index (index)}<span class={{ bold: span.bold }} style:color={span.color}>{span.text}</span>{/each}</pre>

<style>
  .bold {
    font-weight: 700;
  }

  pre {
    max-height: 260px;
    padding: 8px 10px;
    overflow: auto;
    border-radius: var(--radius);
    background: var(--raised);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
</style>

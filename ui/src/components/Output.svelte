<script lang="ts">
  /** With `follow`, the view stays at the end as the text grows. */
  let { text, follow = false }: { text: string; follow?: boolean } = $props();

  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with one
  const plain = $derived(text.replace(/\x1b\[[0-9;?]*[A-Za-z]/g, "").trimEnd());

  function scrollToEnd(box: HTMLElement) {
    if (follow && plain) box.scrollTop = box.scrollHeight;
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (it scrolls, so the keyboard must reach it) -->
<pre tabindex="0" {@attach scrollToEnd}>{plain}</pre>

<style>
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

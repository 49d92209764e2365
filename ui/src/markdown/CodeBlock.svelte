<script lang="ts">
  import CopyButton from "../components/CopyButton.svelte";
  import { highlight, type Token } from "../highlight";

  /** Code gets its colours once it has stopped `growing`, so that a frame's cost does not depend on its length. */
  let { code, language, growing }: { code: string; language: string; growing: boolean } = $props();
  let colored = $state.raw<{ code: string; tokens: Token[] }>();

  const shown = $derived(code);

  $effect(() => {
    if (growing) return;
    const code = shown;
    highlight(code, language).then((lines) => {
      const tokens = lines?.flatMap((line, index) => (index ? [{ text: "\n" }, ...line] : line));
      colored = tokens && { code, tokens };
    });
  });

  const tokens = $derived(colored?.code === code ? colored.tokens : [{ text: code }]);
</script>

<div class="block">
  <pre
  ><code>{#each tokens as token, index (index)}<span style:color={token.color}>{token.text}</span>{/each}</code></pre>
  <div class="copy"><CopyButton text={code} label="Copy code" /></div>
</div>

<style>
  .block {
    position: relative;
    border-radius: 8px;
    background: var(--raised);
  }

  pre {
    padding: 10px 12px;
    overflow-x: auto;
    line-height: 1.6;
  }

  .copy {
    position: absolute;
    top: 6px;
    right: 6px;
    display: flex;
    border-radius: var(--radius);
    background: var(--raised);
    opacity: 0;
  }

  .block:hover .copy,
  .copy:focus-within {
    opacity: 1;
  }
</style>

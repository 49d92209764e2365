<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import Copy from "@lucide/svelte/icons/copy";
  import { notices } from "../notices/notices.svelte";
  import Button from "./Button.svelte";

  let { text, label = "Copy" }: { text: string; label?: string } = $props();
  let copied = $state(false);

  async function copy() {
    copied = await notices.attempt(navigator.clipboard.writeText(text));
    setTimeout(() => (copied = false), 1500);
  }
</script>

<Button variant="quiet" aria-label={copied ? "Copied" : label} title={label} onclick={copy}>
  {#if copied}
    <Check size={13} />
  {:else}
    <Copy size={13} />
  {/if}
</Button>

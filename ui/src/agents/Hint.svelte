<script lang="ts">
  import CopyButton from "../components/CopyButton.svelte";
  import { drawing } from "../markdown/draw";

  /** `hint` is a command to copy, or an address to visit. */
  let { label, hint }: { label: string; hint: string } = $props();
</script>

<p class="small">
  <span class="dim label">{label}</span>
  {#if /^https:\S+$/.test(hint)}
    <span {@attach drawing([{ type: "link", target: { type: "web", url: hint }, children: [hint] }])}></span>
  {:else}
    <code>{hint}</code>
    <CopyButton text={hint} />
  {/if}
</p>

<style>
  p {
    display: flex;
    align-items: center;
    gap: 6px;
    min-height: 22px;
    overflow-wrap: anywhere;
  }

  p :global(button) {
    height: 22px;
  }

  .label {
    flex: none;
  }
</style>

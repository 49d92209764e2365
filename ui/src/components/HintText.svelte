<script lang="ts">
  /** A hint quotes commands in backticks, as it is also shown in a terminal. */
  let { text }: { text: string } = $props();
</script>

{#each text.split(/`([^`]+)`/) as part, index (index)}
  {#if index % 2}
    <code>{part}</code>
  {:else}
    {part}
  {/if}
{/each}

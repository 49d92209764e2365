<script lang="ts">
  let { title, sentences, warns = false }: { title: string; sentences: string[]; warns?: boolean } = $props();
</script>

{#if sentences.length > 0}
  <section class="small" aria-label={title}>
    <h3 class={{ amber: warns }}>{title}</h3>
    <ul class="plain-list dim">
      {#each sentences as sentence}
        <li>{sentence}</li>
      {/each}
    </ul>
  </section>
{/if}

<style>
  ul {
    max-height: 110px;
    overflow-y: auto;
    overflow-wrap: anywhere;
  }
</style>

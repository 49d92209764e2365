<script lang="ts">
  let { path }: { path: string } = $props();
  const cut = $derived(path.lastIndexOf("/") + 1);
</script>

<span class="path" title={path}>
  {#if cut > 0}
    <span class="folder dim truncate">{path.slice(0, cut)}</span>
  {/if}
  <b class="truncate">{path.slice(cut)}</b>
</span>

<style>
  .path {
    display: flex;
    align-items: baseline;
    min-width: 0;
  }

  /* The folder gives way before the name does. */
  .folder {
    flex-shrink: 100000;
  }

  b {
    font-weight: 600;
  }
</style>

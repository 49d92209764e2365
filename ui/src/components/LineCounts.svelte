<script lang="ts">
  let { added, removed }: { added: number; removed: number } = $props();
</script>

<span class="counts">
  {#if added}
    <span style:color="var(--green)">+{added.toLocaleString("en")}</span>
  {/if}
  {#if removed}
    <span style:color="var(--red)">−{removed.toLocaleString("en")}</span>
  {/if}
</span>

<style>
  .counts {
    flex: none;
    white-space: nowrap;
  }
</style>

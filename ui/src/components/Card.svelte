<script lang="ts">
  import type { HTMLAttributes } from "svelte/elements";

  /** An `urgent` card waits for the user. */
  let { urgent = false, children, ...rest }: HTMLAttributes<HTMLDivElement> & { urgent?: boolean } = $props();
</script>

<div class={["card", { urgent }]} {...rest}>{@render children?.()}</div>

<style>
  .card {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 8px;
    padding: 10px 13px;
    border: 1px solid var(--line);
    border-radius: var(--card-radius);
    overflow-wrap: anywhere;
  }

  .urgent {
    border-color: var(--amber-line);
  }
</style>

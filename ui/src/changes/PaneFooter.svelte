<script lang="ts">
  import type { Snippet } from "svelte";

  /** A line of status at the foot of a pane, with its buttons. */
  let { status, children }: { status: string; children?: Snippet } = $props();
</script>

<footer>
  <p class="small dim">{status}</p>
  {@render children?.()}
</footer>

<style>
  footer {
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
    min-height: 50px;
    padding: 6px 14px;
    border-top: 1px solid var(--line);
  }

  p {
    flex: 1;
    min-width: 0;
    overflow-wrap: anywhere;
  }
</style>

<script lang="ts">
  import Info from "@lucide/svelte/icons/info";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import type { Severity } from "../host/protocol";

  let { message, severity }: { message: string; severity: Severity } = $props();

  const Icon = $derived(severity === "info" ? Info : TriangleAlert);
</script>

<p class={["small", { info: "dim", warning: "amber", error: "red" }[severity]]} data-testid="notice">
  <Icon size={13} />
  <span data-find="yes">{message}</span>
</p>

<style>
  p {
    display: flex;
    gap: 6px;
    padding: 4px 0;
    overflow-wrap: anywhere;
  }

  p :global(svg) {
    margin-top: 2px;
  }

  span {
    white-space: pre-wrap;
  }
</style>

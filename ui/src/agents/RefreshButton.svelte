<script lang="ts">
  import Button from "../components/Button.svelte";
  import { agents } from "./agents.svelte";

  let { variant }: { variant?: "quiet" } = $props();
</script>

<Button {variant} title="Look for installed agents again" onclick={() => agents.refreshing || agents.refresh()}>
  {agents.refreshing ? "Looking…" : "Refresh"}
</Button>

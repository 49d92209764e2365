<script lang="ts">
  import Button from "../components/Button.svelte";
  import { copyDiagnostics } from "./diagnostics";

  let { variant }: { variant?: "quiet" } = $props();
</script>

<Button {variant} title="Why an agent is not found, signed in or sandboxed" onclick={copyDiagnostics}>
  Copy diagnostics
</Button>

<script lang="ts">
  import Ellipsis from "@lucide/svelte/icons/ellipsis";
  import Menu from "../components/Menu.svelte";
  import type { ThreadSummary } from "../host/protocol";
  import { threadMenu } from "./actions";

  let { thread, label, tabindex }: { thread: ThreadSummary; label: string; tabindex?: number } = $props();
</script>

<Menu {label} {tabindex} variant="quiet" chevron={false} items={threadMenu(thread)}><Ellipsis size={15} /></Menu>

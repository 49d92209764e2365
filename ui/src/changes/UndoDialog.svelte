<script lang="ts">
  import { request } from "../host";
  import type { UndoTarget } from "../host/protocol";
  import PlanDialog from "./PlanDialog.svelte";
  import { runUndo, wordsFor } from "./undo";

  let { target, onclose }: { target: UndoTarget; onclose: () => void } = $props();
</script>

<PlanDialog
  words={wordsFor(target)}
  preview={() => request({ type: "preview_undo", target })}
  run={(skip) => runUndo(target, skip)}
  {onclose}
/>

<script lang="ts">
  import { request } from "../host";
  import type { UndoTarget } from "../host/protocol";
  import PlanDialog from "./PlanDialog.svelte";
  import { runUndo, wordsFor } from "./undo";

  let { target, ondone, onclose }: { target: UndoTarget; ondone?: () => void; onclose: () => void } = $props();

  async function run(skip: string[]) {
    const done = ondone;
    const result = await runUndo(target, skip);
    done?.();
    return result;
  }
</script>

<PlanDialog words={wordsFor(target)} preview={() => request({ type: "preview_undo", target })} {run} {onclose} />

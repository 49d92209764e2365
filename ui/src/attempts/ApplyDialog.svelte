<script lang="ts">
  import PlanDialog from "../changes/PlanDialog.svelte";
  import { request } from "../host";
  import type { Attempt } from "../host/protocol";
  import { attemptName } from "./name";

  let { attempt, onclose }: { attempt: Attempt; onclose: () => void } = $props();
</script>

<PlanDialog
  words={{
    title: `Apply ${attemptName(attempt)} to the project`,
    verb: "Apply",
    done: "Applied",
    effects: { restore: "change", recreate: "create", delete: "delete" },
    wayBack: "It becomes a turn that you can undo. If any file is left out, the copy stays.",
  }}
  preview={() => request({ type: "preview_apply", attemptId: attempt.id })}
  run={(skip) => request({ type: "apply", attemptId: attempt.id, skip })}
  {onclose}
/>

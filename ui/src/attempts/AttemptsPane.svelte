<script lang="ts">
  import PaneFooter from "../changes/PaneFooter.svelte";
  import { formatMegabytes, plural } from "../format/amounts";
  import { project } from "../project/project.svelte";
  import { isOpen, side } from "../side/side.svelte";
  import AttemptCard from "./AttemptCard.svelte";

  const runs = $derived([...Map.groupBy(side.attempts, ({ runId }) => runId)].reverse());
  const open = $derived(side.attempts.filter(isOpen));
  const disk = $derived(formatMegabytes(open.reduce((sum, { diskBytes }) => sum + diskBytes, 0)));
  const promptOf = (runId: string) => project.transcript?.runs.find(({ id }) => id === runId)?.prompt;
</script>

<div class="attempts">
  {#each runs as [runId, attempts] (runId)}
    <section>
      <h2 class="small dim truncate">{promptOf(runId) ?? "An earlier message"}</h2>
      {#each attempts as attempt (attempt.id)}
        <AttemptCard {attempt} />
      {/each}
    </section>
  {/each}
</div>

<PaneFooter
  status={open.length > 0
    ? `${plural(open.length, "copy uses", "copies use")} ${disk}, kept until you apply or discard.`
    : "No copies are left. Choose Compare below the message box to try again."}
/>

<style>
  .attempts {
    flex: 1;
    min-height: 0;
    overflow-y: auto;
  }

  section {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(216px, 100%), 1fr));
    gap: 10px;
    padding: 12px 14px;
  }

  h2 {
    grid-column: 1 / -1;
    font-weight: 400;
  }
</style>

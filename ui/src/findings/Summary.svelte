<script lang="ts">
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import { plural } from "../format/amounts";
  import { type Finding, type Review, SUMMARY_SECTIONS } from "../host/protocol";
  import Exchange from "./Exchange.svelte";
  import ExportMenu from "./ExportMenu.svelte";
  import UsageTable from "./UsageTable.svelte";
  import { placeLabel } from "./wording";

  let { review, outcome, onclose }: { review: Review; outcome: string; onclose: () => void } = $props();

  /** The last word of each side. */
  const positions = ({ exchange }: Finding) =>
    [...Map.groupBy(exchange, ({ by }) => JSON.stringify(by)).values()].flatMap((own) => own.slice(-1));
</script>

<Dialog title="Review summary" width={600} {onclose}>
  <div>
    <p>{outcome}. {review.ending}</p>
    <p class="small dim">{plural(review.round, "round")} on {review.label}</p>
    {#if review.heldBack.length}
      <p class="small dim">Held back from the reviewers: {review.heldBack.join(" ")}</p>
    {/if}
  </div>
  {#each SUMMARY_SECTIONS as [title, statuses] (title)}
    {const findings = $derived(review.findings.filter(({ status }) => statuses.includes(status)))}
    {#if findings.length > 0}
      <section aria-label={title}>
        <h3 class="small dim">{title}</h3>
        <ul class="plain-list">
          {#each findings as finding (finding.id)}
            <li>
              {finding.title}
              <span class="small dim">{finding.file && placeLabel(finding)}</span>
              {#if statuses.includes("unresolved")}
                <div class="sides"><Exchange {review} remarks={positions(finding)} title={finding.title} /></div>
              {/if}
            </li>
          {/each}
        </ul>
      </section>
    {/if}
  {/each}
  {#if review.usage.length > 0}
    <UsageTable {review} />
  {/if}

  {#snippet actions()}
    <ExportMenu />
    <Button onclick={onclose}>Close</Button>
  {/snippet}
</Dialog>

<style>
  li {
    overflow-wrap: anywhere;
  }

  .sides {
    margin: 4px 0 6px;
  }
</style>

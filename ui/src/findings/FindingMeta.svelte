<script lang="ts">
  import type { Snippet } from "svelte";
  import type { Finding, Review } from "../host/protocol";
  import { nameOf } from "./actions";
  import SpeakerName from "./SpeakerName.svelte";
  import { statusOf } from "./wording";

  /** The line below a finding's title: where it points, who backs it and how it stands. */
  let { review, finding, children }: { review: Review; finding: Finding; children: Snippet } = $props();
  const status = $derived(statusOf(finding, (by) => nameOf(review, by)));
  const raisers = $derived(
    finding.exchange.flatMap(({ by, stance }) => (stance === "raise" && by.type === "reviewer" ? by.index : [])),
  );
</script>

<div class="meta small">
  {@render children()}
  {#if finding.misplaced}
    <span class="amber">No such {finding.line === undefined ? "file" : "line"}</span>
  {/if}
  {#each new Set([...raisers, ...finding.backers]) as index (index)}
    <span title={raisers.includes(index) ? "Raised this" : "Agrees"}>
      <SpeakerName {review} by={{ type: "reviewer", index }} />
      {#if !raisers.includes(index)}
        <span class="dim">agrees</span>
      {/if}
    </span>
  {/each}
  <span class="status" style:color={status.color}>{status.label}</span>
</div>

<style>
  .meta {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 1px 9px;
  }

  .status {
    margin-left: auto;
  }
</style>

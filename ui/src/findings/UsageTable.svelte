<script lang="ts">
  import type { Review, RoundUsage } from "../host/protocol";
  import SpeakerName from "./SpeakerName.svelte";
  import { spending } from "./usage";

  let { review }: { review: Review } = $props();
  const seat = ({ by }: RoundUsage) => (by.type === "reviewer" ? by.index : review.reviewers.length);
  const rounds = $derived(Map.groupBy(review.usage, ({ round }) => round));
</script>

{#snippet figures(turns: RoundUsage[])}
  {#each spending(turns) as figure}
    <td class={{ dim: figure === "unknown" }}>{figure}</td>
  {/each}
{/snippet}

{#snippet byAgent(label: string, turns: RoundUsage[])}
  <tbody>
    {#each Map.groupBy(
      turns.toSorted((a, b) => seat(a) - seat(b)),
      seat,
    ) as [key, own], index (key)}
      <tr>
        <th scope="row" class="dim"><span class={{ "visually-hidden": index > 0 }}>{label}</span></th>
        <th scope="row">
          {#if own[0]}
            <SpeakerName {review} by={own[0].by} />
            <span class="dim">{own[0].by.type === "author" ? "author" : ""}</span>
          {/if}
        </th>
        {@render figures(own)}
      </tr>
    {/each}
  </tbody>
{/snippet}

<table class="small" aria-label="Usage">
  <thead class="dim">
    <tr>
      {#each ["Round", "Agent", "Tokens", "Cost", "Time"] as heading}
        <th scope="col">{heading}</th>
      {/each}
    </tr>
  </thead>
  {#each rounds as [round, turns] (round)}
    {@render byAgent(String(round), turns)}
  {/each}
  {#if rounds.size > 1}
    {@render byAgent("All", review.usage)}
  {/if}
  <tfoot>
    <tr>
      <th scope="row" colspan="2">Total</th>
      {@render figures(review.usage)}
    </tr>
  </tfoot>
</table>

<style>
  table {
    width: 100%;
    border-collapse: collapse;
    font-variant-numeric: tabular-nums;
  }

  th,
  td {
    position: relative;
    padding: 3px 0;
    font-weight: inherit;
    text-align: left;
  }

  td,
  thead th:nth-child(n + 3) {
    text-align: right;
  }

  tbody,
  tfoot {
    border-top: 1px solid var(--line);
  }

  tfoot {
    font-weight: 600;
  }
</style>

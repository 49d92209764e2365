<script lang="ts">
  import type { Remark, Review, Stance } from "../host/protocol";
  import SpeakerName from "./SpeakerName.svelte";

  const STANCES: Record<Stance, string> = {
    raise: "",
    agree: "Agrees.",
    fix: "Fixed.",
    rebut: "Disputes.",
    verify: "Verified.",
    concede: "Concedes.",
    hold: "Holds.",
    reply: "",
  };

  /** `title` is the finding's. A reviewer that worded it differently has its own shown. */
  let { review, remarks, title }: { review: Review; remarks: Remark[]; title: string } = $props();
</script>

<dl aria-label="Exchange">
  {#each remarks as remark}
    <dt class="small" title="Round {remark.round}"><SpeakerName {review} by={remark.by} /></dt>
    <dd>
      {#if remark.title && remark.title !== title}
        <p class="title">{remark.title}</p>
      {/if}
      <p><span class="dim">{STANCES[remark.stance]}</span> <span class="said">{remark.text}</span></p>
      {#if remark.fix}
        <p><span class="dim">Suggests:</span> <span class="said">{remark.fix}</span></p>
      {/if}
    </dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: fit-content(35%) minmax(0, 1fr);
    align-items: baseline;
    gap: 8px 18px;
    font-size: 12.5px;
  }

  dt {
    display: flex;
    min-width: 58px;
  }

  .title {
    font-weight: 500;
  }

  .said {
    white-space: pre-wrap;
  }

  @container (max-width: 360px) {
    dl {
      display: block;
    }

    dt:not(:first-child) {
      margin-top: 8px;
    }
  }
</style>

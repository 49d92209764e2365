<script lang="ts">
  import AgentName from "../components/AgentName.svelte";
  import type { Review, Speaker } from "../host/protocol";
  import { nameOf } from "./actions";
  import { choiceOf } from "./wording";

  let { review, by }: { review: Review; by: Speaker } = $props();
  const choice = $derived(choiceOf(review, by));
</script>

{#if choice}
  <AgentName {...choice} />
{:else}
  <span>{nameOf(review, by)}</span>
{/if}

<style>
  span {
    padding-left: 13px;
  }
</style>

<script lang="ts">
  import Circle from "@lucide/svelte/icons/circle";
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import CircleDot from "@lucide/svelte/icons/circle-dot";
  import Card from "../components/Card.svelte";
  import type { PlanStep } from "../host/protocol";

  let { steps }: { steps: PlanStep[] } = $props();

  const MARKS = {
    pending: { Icon: Circle, label: "To do" },
    in_progress: { Icon: CircleDot, label: "In progress" },
    completed: { Icon: CircleCheck, label: "Done" },
  };
</script>

<Card role="group" aria-label="Plan">
  <p class="small dim">Plan · {steps.filter((step) => step.status === "completed").length} of {steps.length} done</p>
  <ol class="plain-list" data-find="yes">
    {#each steps as step, index (index)}
      {const mark = $derived(MARKS[step.status])}
      <li class={step.status}>
        <mark.Icon size={14} role="img" aria-label={mark.label} />
        {step.text}
      </li>
    {/each}
  </ol>
</Card>

<style>
  li {
    display: flex;
    gap: 8px;
    padding: 1px 0;
  }

  li :global(svg) {
    margin-top: 3px;
    color: var(--dim);
  }

  .in_progress :global(svg) {
    color: var(--accent);
  }

  .completed {
    color: var(--dim);
  }
</style>

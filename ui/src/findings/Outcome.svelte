<script lang="ts">
  import CircleCheck from "@lucide/svelte/icons/circle-check";
  import CircleDot from "@lucide/svelte/icons/circle-dot";
  import TriangleAlert from "@lucide/svelte/icons/triangle-alert";
  import { agentItems } from "../agents/menu";
  import UndoDialog from "../changes/UndoDialog.svelte";
  import Button from "../components/Button.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import Menu from "../components/Menu.svelte";
  import { plural } from "../format/amounts";
  import type { Review, ReviewVerdict, UndoTarget } from "../host/protocol";
  import { project } from "../project/project.svelte";
  import { side } from "../side/side.svelte";
  import { nameOf, takeStep } from "./actions";
  import Summary from "./Summary.svelte";
  import { isSettled } from "./wording";

  let { review, verdict }: { review: Review; verdict: ReviewVerdict } = $props();
  let undoing = $state.raw<UndoTarget>();
  let summarising = $state(false);

  const remaining = $derived(review.findings.filter((finding) => !isSettled(finding)).length);
  const look = $derived(
    {
      clean: { Icon: CircleCheck, color: "var(--green)", title: "Clean" },
      findings: {
        Icon: CircleDot,
        color: "var(--text)",
        title: plural(remaining, "finding remains", "findings remain"),
      },
      incomplete: { Icon: TriangleAlert, color: "var(--amber)", title: "Incomplete: this is not an approval" },
    }[verdict],
  );
  const seated = $derived(
    review.reviewers.flatMap((reviewer, index) => (reviewer.dropped ? [] : { ...reviewer, index })),
  );
  const anyFailed = $derived(seated.some(({ failure }) => failure));
  const undo = $derived.by(() => {
    const written = review.undo?.type === "turns" ? review.undo.turnIds : [];
    const turns = side.changes?.turns.filter(({ turnId }) => written.includes(turnId));
    return turns?.every(({ files, undone }) => files === 0 || undone) ? undefined : review.undo;
  });
  const disabled = $derived(project.working);
</script>

<section aria-label="Outcome" data-verdict={verdict}>
  <div role="status">
    <h3 style:color={look.color}><look.Icon size={15} /> {look.title}</h3>
    <p class="small dim">{review.ending}</p>
  </div>
  {#each seated as { failure, index } (index)}
    {#if failure}
      {const name = $derived(nameOf(review, { type: "reviewer", index }))}
      <FailureBox
        failure={{
          ...failure,
          message: failure.message.includes(name) ? failure.message : `${name}: ${failure.message}`,
        }}
      >
        <Button {disabled} onclick={() => takeStep(review, { type: "retry" })}>Retry</Button>
        <Menu
          label="Swap {name}"
          {disabled}
          items={agentItems(true, (other) => takeStep(review, { type: "swap", reviewer: index, with: other }))}
        >
          Swap
        </Menu>
        {#if seated.length > 1}
          <Button {disabled} onclick={() => takeStep(review, { type: "drop", reviewer: index })}
            >Go on without {name}</Button
          >
        {/if}
      </FailureBox>
    {/if}
  {/each}
  <div class="cluster">
    {#if verdict !== "incomplete"}
      <Button {disabled} title="One more pass by the reviewers" onclick={() => takeStep(review, { type: "recheck" })}
        >Re-check</Button
      >
    {:else if !anyFailed}
      <Button variant="primary" {disabled} onclick={() => takeStep(review, { type: "retry" })}>Resume</Button>
    {/if}
    <Button onclick={() => (summarising = true)}>Summary</Button>
    {#if undo}
      <Button {disabled} onclick={() => (undoing = undo)}>Undo the debate…</Button>
    {/if}
  </div>
</section>

{#if undoing}
  <UndoDialog target={undoing} onclose={() => (undoing = undefined)} />
{/if}
{#if summarising}
  <Summary {review} outcome={look.title} onclose={() => (summarising = false)} />
{/if}

<style>
  section {
    display: grid;
    gap: 10px;
    padding: 12px 16px 14px;
    border-bottom: 1px solid var(--line);
  }

  h3 {
    display: flex;
    align-items: center;
    gap: 7px;
  }

  section > :global(*:not(:first-child)),
  p {
    margin-left: 22px;
  }
</style>

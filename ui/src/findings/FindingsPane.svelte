<script lang="ts" module>
  import { SvelteSet } from "svelte/reactivity";

  /** Ticks and the open finding, by thread, so that a look at the diff does not lose them. */
  const remembered = new Map<string | undefined, { ticks: SvelteSet<number>; opened: SvelteSet<number> }>();
</script>

<script lang="ts">
  import { tick } from "svelte";
  import PaneFooter from "../changes/PaneFooter.svelte";
  import PaneMessage from "../changes/PaneMessage.svelte";
  import Button from "../components/Button.svelte";
  import { stepFocus } from "../components/menu";
  import Select from "../components/Select.svelte";
  import type { Finding } from "../host/protocol";
  import { project } from "../project/project.svelte";
  import PaneToolbar from "../side/PaneToolbar.svelte";
  import { side } from "../side/side.svelte";
  import ExportMenu from "./ExportMenu.svelte";
  import FindingRow from "./FindingRow.svelte";
  import FixButton from "./FixButton.svelte";
  import Outcome from "./Outcome.svelte";
  import { isSettled, tally } from "./wording";

  const FILTERS = {
    All: () => true,
    Remaining: (finding) => !isSettled(finding),
    Disputed: ({ status }) => status === "disputed" || status === "unresolved",
    High: ({ severity }) => severity === "high",
    "Several agree": ({ backers }) => backers.length > 1,
    Settled: isSettled,
  } satisfies Record<string, (finding: Finding) => boolean>;

  const memory = remembered.get(project.threadId) ?? {
    ticks: new SvelteSet<number>(),
    opened: new SvelteSet<number>(),
  };
  remembered.set(project.threadId, memory);
  const { ticks, opened } = memory;

  let filter = $state("All");
  let list = $state<HTMLElement>();
  const review = $derived(side.review);
  const findings = $derived(review?.findings ?? []);
  const matching = $derived(new Map(Object.entries(FILTERS).map(([name, test]) => [name, findings.filter(test)])));
  const filters = $derived(
    [...matching].map(([name, found]) => ({
      label: name,
      value: name,
      disabled: found.length === 0 && name !== "All",
    })),
  );
  const shown = $derived(matching.get(filter) ?? []);
  const remaining = $derived(findings.filter(FILTERS.Remaining).map(({ id }) => id));
  const ticked = $derived(remaining.filter((id) => ticks.has(id)));

  const setMember = (set: Set<number>, id: number, on: boolean) => (on ? set.add(id) : set.delete(id));

  $effect(() => {
    const id = side.revealFinding;
    if (id === undefined || !list) return;
    [side.revealFinding, filter] = [undefined, "All"];
    opened.add(id);
    tick().then(() => list?.querySelector<HTMLElement>(`[data-finding="${id}"] h3 button`)?.focus());
  });

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    if ((event.target as Element).matches("h3 button")) stepFocus(event, "h3 button");
  }
</script>

{#if !review}
  <PaneMessage
    title="This thread has no review."
    hint="Choose Review below the message box, or Get a second opinion after a fix. Findings appear here."
  />
{:else}
  <PaneToolbar>
    {#if findings.length > 0}
      <Select label="Findings to show" bind:value={filter} options={filters} />
    {/if}
    <ExportMenu />
  </PaneToolbar>

  <div class="findings">
    {#if review.verdict}
      <Outcome {review} verdict={review.verdict} />
    {/if}
    {#if shown.length > 0}
      <!-- svelte-ignore a11y_no_noninteractive_element_interactions (arrow keys move among the buttons inside) -->
      <ul class="plain-list" aria-label="Findings" bind:this={list} {onkeydown}>
        {#each shown as finding (finding.id)}
          <FindingRow
            {review}
            {finding}
            open={opened.has(finding.id)}
            ticked={ticked.includes(finding.id)}
            onopen={(open) => setMember(opened, finding.id, open)}
            ontick={(on) => setMember(ticks, finding.id, on)}
          />
        {/each}
      </ul>
    {:else if findings.length > 0}
      <PaneMessage title="No finding matches the filter."
        ><Button onclick={() => (filter = "All")}>Show all</Button></PaneMessage
      >
    {:else if !review.verdict}
      <PaneMessage title="The reviewers are reading." hint="Their findings on {review.label} appear here." />
    {/if}
  </div>

  {#if findings.length > 0}
    <PaneFooter status={tally(findings)}>
      {#if ticked.length > 0}
        <FixButton {review} findings={ticked} label="Fix {ticked.length} selected" onstart={() => ticks.clear()} />
      {:else if remaining.length > 0}
        <Button variant="quiet" onclick={() => remaining.forEach(ticks.add, ticks)}>Select all</Button>
      {/if}
    </PaneFooter>
  {/if}
{/if}

<style>
  .findings {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
    overflow-y: auto;
    container-type: inline-size;
  }
</style>

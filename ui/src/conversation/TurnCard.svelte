<script lang="ts">
  import { agents } from "../agents/agents.svelte";
  import AgentName from "../components/AgentName.svelte";
  import Button from "../components/Button.svelte";
  import Fold from "../components/Fold.svelte";
  import Output from "../components/Output.svelte";
  import { joinParts } from "../format/amounts";
  import { formatClock } from "../format/time";
  import { request } from "../host";
  import { notices } from "../notices/notices.svelte";
  import { project } from "../project/project.svelte";
  import type { Run } from "../transcript/run.svelte";
  import type { Turn } from "../transcript/turn.svelte";
  import { progressOf, tallyOf } from "./progress";
  import TurnFoot from "./TurnFoot.svelte";
  import TurnItem from "./TurnItem.svelte";

  /** A turn that works beside others or under a manager, and so has a Stop of its own. */
  let { run, turn, withModel = false }: { run: Run; turn: Turn; withModel?: boolean } = $props();

  const OUTCOMES = { finished: "done", cancelled: "stopped", timed_out: "timed out", failed: "failed" };

  const { ending, task } = $derived(turn);
  const name = $derived(agents.shortName(turn.agent));

  const stop = () => notices.attempt(request({ type: "stop_turn", turnId: turn.id }));
</script>

<div role="group" aria-label={name} data-testid={task ? "job" : "column"} data-outcome={ending?.outcome}>
  <header>
    <h2 class="truncate">
      <AgentName agent={turn.agent} model={withModel ? turn.model : undefined} strong />
      {#if task}
        <span class="small dim">{turn.writes ? "Fix" : "Ask"}</span>
      {/if}
    </h2>
    {#if ending}
      <span class="small dim"
        >{joinParts(tallyOf(run, turn) ?? OUTCOMES[ending.outcome], formatClock(ending.durationMs))}</span
      >
    {:else}
      <span class={["small truncate", turn.waiting ? "amber" : "dim"]} title={turn.status}>{progressOf(turn)}</span>
      {#if !project.elsewhere}
        <Button variant="quiet" aria-label="Stop {name}" onclick={stop}>Stop</Button>
      {/if}
    {/if}
  </header>
  {#if task}
    <Fold>
      {#snippet line()}
        <span class="truncate">Task: {task.slice(0, 300)}</span>
      {/snippet}
      <Output text={task} />
    </Fold>
  {/if}
  {#each turn.items as item, index (index)}
    <TurnItem {run} {turn} {item} />
  {/each}
  {#if ending}
    <div class="foot"><TurnFoot {run} {turn} inCard /></div>
  {/if}
</div>

<style>
  [role="group"] {
    display: flex;
    flex-direction: column;
    min-width: 0;
    padding: 7px 13px 5px;
    border: 1px solid var(--line);
    border-radius: var(--card-radius);
  }

  header {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 26px;
    white-space: nowrap;
  }

  header > :global(button) {
    margin-right: -7px;
    color: var(--text);
  }

  h2 {
    flex-shrink: 0;
    max-width: 70%;
    margin-right: auto;
    font-weight: 400;
  }

  h2 > .small {
    margin-left: 4px;
  }

  .foot {
    margin-top: auto;
  }
</style>

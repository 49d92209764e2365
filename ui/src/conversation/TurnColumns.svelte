<script lang="ts">
  import { agents } from "../agents/agents.svelte";
  import AgentName from "../components/AgentName.svelte";
  import Button from "../components/Button.svelte";
  import Card from "../components/Card.svelte";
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

  let { run, turns }: { run: Run; turns: Turn[] } = $props();

  const OUTCOMES = { finished: "done", cancelled: "stopped", timed_out: "timed out", failed: "failed" };

  const appearsTwice = (turn: Turn) => turns.some((other) => other !== turn && other.agent === turn.agent);
</script>

<div class="columns">
  {#each turns as turn (turn.id)}
    {const name = $derived(agents.shortName(turn.agent))}
    <Card role="group" aria-label={name} data-testid="column" data-outcome={turn.ending?.outcome}>
      <div class="column">
        <header>
          <h2 class="grow truncate">
            <AgentName agent={turn.agent} model={appearsTwice(turn) ? turn.model : undefined} strong />
          </h2>
          {#if turn.ending}
            <span class="small dim">
              {joinParts(tallyOf(run, turn) ?? OUTCOMES[turn.ending.outcome], formatClock(turn.ending.durationMs))}
            </span>
          {:else}
            <span class={["small truncate", turn.waiting ? "amber" : "dim"]} title={turn.status}
              >{progressOf(turn)}</span
            >
            {#if !project.elsewhere}
              <Button
                variant="quiet"
                aria-label="Stop {name}"
                onclick={() => notices.attempt(request({ type: "stop_turn", turnId: turn.id }))}
              >
                Stop
              </Button>
            {/if}
          {/if}
        </header>
        {#each turn.items as item, index (index)}
          <TurnItem {run} {turn} {item} />
        {/each}
        {#if turn.ending}
          <div class="foot"><TurnFoot {run} {turn} inColumn /></div>
        {/if}
      </div>
    </Card>
  {/each}
</div>

<style>
  .columns {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(230px, 100%), 1fr));
    gap: 10px;
    padding: 6px 0;
  }

  .columns > :global(.card) {
    align-content: stretch;
    padding-block: 7px 5px;
  }

  .column {
    display: flex;
    flex-direction: column;
  }

  header {
    display: flex;
    align-items: center;
    gap: 6px;
    height: 26px;
    white-space: nowrap;
  }

  h2 {
    flex-shrink: 0;
    max-width: 70%;
    margin-right: auto;
    font-weight: 400;
  }

  .foot {
    margin-top: auto;
  }
</style>

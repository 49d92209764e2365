<script lang="ts">
  import ShieldBan from "@lucide/svelte/icons/shield-ban";
  import { agents } from "../agents/agents.svelte";
  import Button from "../components/Button.svelte";
  import Card from "../components/Card.svelte";
  import Fold from "../components/Fold.svelte";
  import Output from "../components/Output.svelte";
  import { composer } from "../composer/composer.svelte";
  import { formatDuration } from "../format/time";
  import Markdown from "../markdown/Markdown.svelte";
  import type { Run } from "../transcript/run.svelte";
  import type { Item, ItemOf, Turn } from "../transcript/turn.svelte";
  import ApprovalCard from "./ApprovalCard.svelte";
  import NoticeLine from "./NoticeLine.svelte";
  import Plan from "./Plan.svelte";
  import QuestionCard from "./QuestionCard.svelte";
  import ToolStretch from "./ToolStretch.svelte";
  import TurnCard from "./TurnCard.svelte";

  let { run, turn, item }: { run: Run; turn: Turn; item: Item } = $props();

  const growing = $derived(!turn.ending && turn.items.at(-1) === item);
  const isOneLine = $derived(["thinking", "handoff", "tools", "notice"].includes(item.type));

  function thoughtFor({ startedAt, endedAt = startedAt }: ItemOf<"thinking">): string {
    return endedAt - startedAt < 1000 ? "Thought briefly" : `Thought for ${formatDuration(endedAt - startedAt)}`;
  }
</script>

<div class={{ spaced: !isOneLine }} data-testid="{item.type}-item">
  {#if item.type === "text"}
    <Markdown text={item.text} {growing} foldReport={run.mode === "review"} />
  {:else if item.type === "thinking"}
    <Fold bind:open={item.open}>
      {#snippet line()}
        {growing ? "Thinking…" : thoughtFor(item)}
      {/snippet}
      <div class="dim"><Markdown text={item.text} {growing} /></div>
    </Fold>
  {:else if item.type === "handoff"}
    <Fold bind:open={item.open}>
      {#snippet line()}
        What {agents.shortName(turn.agent)} was told
      {/snippet}
      <Output text={item.text} />
    </Fold>
  {:else if item.type === "steer"}
    <p class="steer"><span class="small dim">You, steering</span> <span data-find="yes">{item.text}</span></p>
  {:else if item.type === "job"}
    <TurnCard {run} turn={item.turn} />
  {:else if item.type === "tools"}
    <ToolStretch stretch={item} />
  {:else if item.type === "plan"}
    <Plan steps={item.steps} />
  {:else if item.type === "notice"}
    <NoticeLine message={item.message} severity={item.severity} />
  {:else if item.type === "approval"}
    {#key item.requestId}
      <ApprovalCard approval={item} />
    {/key}
  {:else if item.type === "question"}
    {#key item.requestId}
      <QuestionCard {item} />
    {/key}
  {:else}
    <Card>
      <div class="cluster">
        <p class="blocked">
          <ShieldBan size={14} /> <span>Blocked: <span class="dim">{item.what}</span></span>
        </p>
        {#if run.mode === "ask"}
          <Button onclick={() => composer.switchToFix(run.choiceOf(turn), run.prompt)}>Switch to Fix</Button>
        {/if}
      </div>
    </Card>
  {/if}
</div>

<style>
  .spaced:not(:has(> :global(.markdown:empty))) {
    padding: 6px 0;
  }

  .steer {
    display: grid;
    width: fit-content;
    max-width: 85%;
    margin-left: auto;
    padding: 6px 13px 8px;
    border-radius: var(--card-radius);
    background: var(--raised);
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .blocked {
    display: flex;
    flex: 1 1 160px;
    gap: 7px;
  }

  .blocked :global(svg) {
    margin-top: 3px;
    color: var(--dim);
  }
</style>

<script lang="ts">
  import PanelLeft from "@lucide/svelte/icons/panel-left";
  import PanelRight from "@lucide/svelte/icons/panel-right";
  import Button from "../components/Button.svelte";
  import { chord } from "../components/keys";
  import { formatCount, formatUsage, joinParts, totalTokens } from "../format/amounts";
  import ThreadMenu from "../history/ThreadMenu.svelte";
  import { layout } from "../layout/layout.svelte";
  import { side } from "../side/side.svelte";
  import { project } from "./project.svelte";

  const MIN_WIDTH_FOR_FIGURES = 460;
  let width = $state(0);

  const figures = $derived.by(() => {
    const { thread } = project;
    if (thread?.mode === "review" && side.review) {
      const { round, maxRounds, maxTokens, usage } = side.review;
      const spent = usage.reduce((sum, { usage }) => sum + (usage.tokens ? totalTokens(usage.tokens) : 0), 0);
      const cap = maxTokens ? ` of ${formatCount(maxTokens)}` : "";
      return joinParts(`Round ${round} of ${maxRounds}`, spent > 0 && `${formatCount(spent)}${cap} tokens`);
    }
    if (!thread?.usage.tokens) return "";
    const { contextUsed, contextSize } = thread.usage;
    const context = contextUsed && contextSize ? `context ${Math.ceil((100 * contextUsed) / contextSize)}%` : undefined;
    const turns = project.transcript?.runs.flatMap((run) => run.turns) ?? [];
    const partial = turns.some(({ ending, usage }) => ending && usage.tokens?.output && usage.costUsd === undefined);
    return joinParts(formatUsage(thread.usage, partial), context);
  });
</script>

<header bind:clientWidth={width}>
  {#if !layout.sidebarDocked}
    <Button
      variant="quiet"
      class="first"
      aria-label="Threads"
      title="Threads ({chord("B")})"
      onclick={() => layout.toggleSidebar()}
    >
      <PanelLeft size={15} />
    </Button>
  {/if}
  <h2 class="truncate">{project.threadId ? project.thread?.title : "New thread"}</h2>
  {#if width >= MIN_WIDTH_FOR_FIGURES}
    <span class="small dim truncate" data-testid="thread-usage">{figures}</span>
  {/if}
  {#if project.thread}
    <ThreadMenu thread={project.thread} label="Thread actions" />
  {/if}
  {#if project.threadId}
    <Button
      variant="quiet"
      class={{ offered: side.offered }}
      aria-label="Changes and findings"
      aria-expanded={side.open}
      title="Changes and findings ({chord("D")})"
      onclick={() => side.toggle()}
    >
      <PanelRight size={15} />
    </Button>
  {/if}
</header>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    gap: 8px;
    height: var(--header-height);
    padding: 0 8px 0 16px;
    border-bottom: 1px solid var(--line);
  }

  header :global(.first) {
    margin-left: -8px;
  }

  /* The column has something to show, and waits to open. */
  header :global(.offered) {
    color: var(--accent);
  }

  h2 {
    flex: 1 1 0;
    min-width: 35%;
  }
</style>

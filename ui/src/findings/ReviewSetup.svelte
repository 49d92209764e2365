<script lang="ts">
  import { agents } from "../agents/agents.svelte";
  import { agentItems } from "../agents/menu";
  import AgentName from "../components/AgentName.svelte";
  import Button from "../components/Button.svelte";
  import LineCounts from "../components/LineCounts.svelte";
  import Menu from "../components/Menu.svelte";
  import { formatCost, formatCount, joinParts, plural, sumLines } from "../format/amounts";
  import { request, toFailure } from "../host";
  import { coalesce } from "../host/coalesce";
  import type { AgentChoice, Failure, ReviewOptions, ScopePreview } from "../host/protocol";
  import { project } from "../project/project.svelte";
  import ReviewLimits from "./ReviewLimits.svelte";
  import ScopeFiles from "./ScopeFiles.svelte";
  import ScopePicker from "./ScopePicker.svelte";

  let { options = $bindable() }: { options: ReviewOptions } = $props();
  let preview = $state.raw<ScopePreview>();
  let failure = $state.raw<Failure>();
  let dialog = $state<"files" | "limits">();

  const scopeKey = $derived(JSON.stringify(options.scope));
  const reload = coalesce(async () => {
    try {
      [preview, failure] = [await request({ type: "preview_scope", scope: options.scope }), undefined];
    } catch (error) {
      [preview, failure] = [undefined, toFailure(error)];
    }
  });

  // Files change in the user's editor and in agents' turns, so the size is read again after each.
  const working = $derived(project.working);
  $effect(() => {
    void [scopeKey, working];
    queueMicrotask(reload);
  });

  const setAuthor = (author?: AgentChoice) => (options = { ...options, author });
  const authors = $derived([
    {
      label: "No author",
      note: "The reviewers report, and you decide.",
      checked: !options.author,
      onselect: () => setAuthor(),
    },
    ...agentItems(false, setAuthor).map((item, index) => ({
      ...item,
      ...(preview?.noAuthor && { disabled: true }),
      heading: index > 0 ? undefined : (preview?.noAuthor ?? "Fixes or rebuts each finding"),
      checked: item.agent === options.author?.agent,
    })),
  ]);

  const limits = $derived(
    joinParts(
      options.rounds !== undefined && plural(options.rounds, "round"),
      options.maxTokens !== undefined && `${formatCount(options.maxTokens)} tokens`,
      options.maxCostUsd !== undefined && formatCost(options.maxCostUsd),
    ),
  );
  const created = $derived(preview?.files.filter(({ kind }) => kind === "added").map(({ path }) => path) ?? []);
</script>

<svelte:window onfocus={reload} />

<section class="setup" aria-label="Review setup">
  <div class="cluster">
    <ScopePicker value={options.scope} onchange={(scope) => (options = { ...options, scope })} />
    <Menu label="Author" items={authors}>
      {#if options.author}
        <span class="dim">Author</span> <AgentName agent={options.author.agent} />
      {:else}
        No author
      {/if}
    </Menu>
    <Button variant="quiet" onclick={() => (dialog = "limits")}>{limits ? `Limits: ${limits}` : "Limits…"}</Button>
  </div>
  <div class="small" role="status">
    {#if failure}
      <span class="amber">{failure.message}</span> <span class="dim">{failure.hint}</span>
    {:else if preview}
      <button type="button" class="size" title="Show the files" onclick={() => (dialog = "files")}>
        <span class="link">{plural(preview.files.length, "file")}</span>
        <LineCounts {...sumLines(preview.files)} />
        {#if preview.heldBack.length > 0}
          <span class="amber">{preview.heldBack.length} held back</span>
        {/if}
        {#if created.length > 0}
          <span class="dim truncate">{created.length} new: {created.slice(0, 8).join(", ")}</span>
        {/if}
      </button>
      {#if options.author && preview.noAuthor}
        <p class="amber">{agents.shortName(options.author.agent)} cannot be the author. {preview.noAuthor}</p>
      {/if}
    {:else}
      <span class="dim">Measuring the changes…</span>
    {/if}
  </div>
</section>

{#if dialog === "limits"}
  <ReviewLimits bind:options onclose={() => (dialog = undefined)} />
{:else if dialog === "files" && preview}
  <ScopeFiles {preview} onclose={() => (dialog = undefined)} />
{/if}

<style>
  .setup {
    display: flex;
    flex-direction: column;
    gap: 5px;
    min-width: 0;
  }

  .size {
    display: flex;
    gap: 8px;
    max-width: 100%;
    white-space: nowrap;
  }
</style>

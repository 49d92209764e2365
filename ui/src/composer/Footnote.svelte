<script lang="ts">
  import { formatMegabytes, plural } from "../format/amounts";
  import { dialogs } from "../project/dialogs.svelte";
  import { project } from "../project/project.svelte";
  import { side } from "../side/side.svelte";
  import { checkpoints } from "./checkpoints.svelte";
  import { composer } from "./composer.svelte";
  import Option from "./Option.svelte";
  import { describeMode, describeReplacement } from "./promise";
  import { ownerOf } from "./slash";

  /** Says what sending will do, beside the mode's one option. */
  let { hasText }: { hasText: boolean } = $props();

  const { mode, choices, writes, interjects, copy } = $derived(composer);

  const footnote = $derived.by(() => {
    if (project.elsewhere) return "Another Tercet, such as the command line, is working on this thread.";
    if (composer.command) return `This runs ${ownerOf(choices)}’s own command /${composer.command.name}.`;
    if (project.working && !interjects && hasText) return "Queue waits for this run to finish. Steer joins it now.";
    if (writes && checkpoints.progress) {
      const { files, bytes } = checkpoints.progress;
      return `Taking the first checkpoint: ${plural(files, "file")}, ${formatMegabytes(bytes)} so far.`;
    }
    const author = interjects ? side.review?.author : composer.review.author;
    const { approve, workersWrite, makesCopies } = composer;
    return describeMode({ mode, choices, approve, author, workersWrite, inCopy: makesCopies || !!copy });
  });
</script>

<div class="terms">
  <p id="composer-footnote" class={["small", writes && composer.approve === "all" ? "amber" : "dim"]}>
    {#if choices.length > 0}
      {#if composer.replaced && !project.working}
        <span class="amber">{describeReplacement(composer.replaced, choices)}</span>
      {/if}
      {footnote}
    {:else}
      No agent can take this mode.
      <button type="button" class="link" onclick={() => dialogs.show({ type: "agents" })}>Set up an agent</button>
    {/if}
  </p>
  {#if mode === "delegate"}
    <Option bind:checked={composer.workersWrite}>Workers may edit</Option>
  {:else if mode === "fix" && !copy}
    <Option bind:checked={composer.ownCopy}>In its own copy</Option>
  {/if}
</div>

<style>
  .terms {
    display: flex;
    align-items: flex-end;
    justify-content: space-between;
    gap: 12px;
  }

  .terms > :global(label) {
    flex: none;
  }

  /* At a high zoom, the conversation needs the room more. */
  @media (height < 420px) {
    p {
      overflow: hidden;
      text-overflow: ellipsis;
      white-space: nowrap;
    }
  }
</style>

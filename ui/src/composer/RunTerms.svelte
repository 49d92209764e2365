<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import AgentName from "../components/AgentName.svelte";
  import Button from "../components/Button.svelte";
  import { notices } from "../notices/notices.svelte";
  import { dialogs } from "../project/dialogs.svelte";
  import { settings } from "../settings/settings.svelte";
  import { side } from "../side/side.svelte";
  import { composer } from "./composer.svelte";
  import Option from "./Option.svelte";

  /** Where the next run works when that is not the project, and what runs there. */
  const { copy, makesCopies } = $derived(composer);
  const { testCommand, setupCommand } = $derived(
    settings.ofProject ?? { testCommand: undefined, setupCommand: undefined },
  );

  $effect(() => {
    if (makesCopies) notices.attempt(settings.reload());
  });
</script>

{#if copy}
  <div class="terms small">
    {#if copy.own}
      <span>This thread works in its own copy.</span>
      <button type="button" class="link" onclick={() => side.show("attempts")}>Apply or discard</button>
    {:else}
      <span>Follow-up in the copy of <AgentName {...copy.choice} /></span>
      <Button variant="quiet" aria-label="Write to the project instead" onclick={() => (composer.aimedAt = undefined)}>
        <X size={13} />
      </Button>
    {/if}
  </div>
{:else if makesCopies}
  <div class="terms small">
    {#if setupCommand}
      <span class="dim">Each copy is set up with <code>{setupCommand}</code></span>
    {/if}
    {#if testCommand}
      <div class="test">
        <Option bind:checked={composer.testsCopies}>Test each copy with <code>{testCommand}</code></Option>
      </div>
    {:else}
      <button type="button" class="link" onclick={() => dialogs.show({ type: "settings" })}>Set a test command</button>
      <span class="dim">to have each copy tested.</span>
    {/if}
  </div>
{/if}

<style>
  .terms {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 6px;
    min-height: 31px;
    margin: -3px 0 8px;
    padding-bottom: 4px;
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  .test {
    flex: 1 0 100%;
  }
</style>

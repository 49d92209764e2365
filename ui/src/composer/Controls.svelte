<script lang="ts">
  import Segmented from "../components/Segmented.svelte";
  import Select from "../components/Select.svelte";
  import AgentPicker from "./AgentPicker.svelte";
  import AttachButton from "./AttachButton.svelte";
  import { composer } from "./composer.svelte";
  import { MODE_ORDER, MODES } from "./modes";
  import SendButtons from "./SendButtons.svelte";

  /** The line of choices and buttons below the message field. */
  let { narrow, canSend }: { narrow: boolean; canSend: boolean } = $props();

  const modeOptions = MODE_ORDER.map((value) => ({ value, label: MODES[value].name }));

  const LEVELS = [
    { value: "ask", label: "Always ask", note: "Asks before every edit and command." },
    { value: "edits", label: "Allow edits", note: "Edits in the project go through. Commands ask." },
    {
      value: "all",
      label: "Allow all",
      note: "Nothing asks, in this thread. Only file changes in the project can be undone.",
    },
  ] as const;

  const { mode, efforts, writes, copy } = $derived(composer);
  const effortOptions = $derived([
    { value: undefined, label: "Effort", note: "As in Settings" },
    ...efforts.map((effort) => ({
      value: effort,
      label: `${effort.charAt(0).toUpperCase()}${effort.slice(1)} effort`,
    })),
  ]);
</script>

<div class="controls">
  {#if narrow}
    <Select label="Mode" options={modeOptions} bind:value={composer.mode} />
  {:else}
    <Segmented label="Mode" options={modeOptions} bind:value={composer.mode} />
  {/if}
  {#if !copy || copy.own}
    <AgentPicker />
  {/if}
  {#if efforts.length > 0}
    <Select label="Effort" variant="quiet" options={effortOptions} placeholder="Effort" bind:value={composer.effort} />
  {/if}
  {#if writes}
    <Select label="Approvals" variant="quiet" options={LEVELS} bind:value={composer.approve} />
  {/if}
  <div class="actions">
    {#if mode !== "review"}
      <AttachButton />
    {/if}
    <SendButtons {canSend} />
  </div>
</div>

<style>
  .controls {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 4px 0;
    margin: 3px 0 5px;
  }

  .controls > :global(:first-child) {
    margin-right: 4px;
  }

  .controls > :global(.quiet) {
    gap: 3px;
    padding: 0 4px;
  }

  .actions {
    display: flex;
    gap: 4px;
    margin-left: auto;
  }
</style>

<script lang="ts">
  import { untrack } from "svelte";
  import Button from "../components/Button.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import { chord, isSendKey } from "../components/keys";
  import Segmented from "../components/Segmented.svelte";
  import Select from "../components/Select.svelte";
  import { formatMegabytes, plural } from "../format/amounts";
  import { dialogs } from "../project/dialogs.svelte";
  import { project } from "../project/project.svelte";
  import { side } from "../side/side.svelte";
  import AgentPicker from "./AgentPicker.svelte";
  import { checkpoints } from "./checkpoints.svelte";
  import { composer } from "./composer.svelte";
  import { MODE_ORDER, MODES } from "./modes";
  import NextStep from "./NextStep.svelte";
  import Option from "./Option.svelte";
  import PendingComments from "./PendingComments.svelte";
  import { describeMode, describeReplacement } from "./promise";
  import RunTerms from "./RunTerms.svelte";

  const MIN_WIDTH_FOR_ALL_MODES = 480;
  let width = $state(MIN_WIDTH_FOR_ALL_MODES);

  const modeOptions = MODE_ORDER.map((value) => ({ value, label: MODES[value].name }));

  const LEVELS = [
    { value: "ask", label: "Always ask", note: "Asks before every edit and command." },
    {
      value: "edits",
      label: "Allow edits",
      note: "Edits in the project go through. Commands ask, unless a sandbox confines them.",
    },
    {
      value: "all",
      label: "Allow all",
      note: "Nothing asks, in this thread. Only file changes in the project can be undone.",
    },
  ] as const;

  const { draft, mode, choices, efforts, writes, interjects, copy } = $derived(composer);
  const failure = $derived(composer.failure ?? (writes ? checkpoints.failure : undefined));
  const comments = $derived(side.changes?.comments ?? []);
  const hasText = $derived(draft.text.trim() !== "");
  const canSend = $derived(project.working ? interjects && hasText : choices.length > 0);

  const effortOptions = $derived([
    { value: undefined, label: "Effort", note: "As in Settings" },
    ...efforts.map((effort) => ({
      value: effort,
      label: `${effort.charAt(0).toUpperCase()}${effort.slice(1)} effort`,
    })),
  ]);

  const footnote = $derived.by(() => {
    if (project.elsewhere) return "Another Tercet, such as the command line, is working on this thread.";
    if (project.working && !interjects && hasText) return "You can send this when the turn ends, or after Stop.";
    if (writes && checkpoints.progress) {
      const { files, bytes } = checkpoints.progress;
      return `Taking the first checkpoint: ${plural(files, "file")}, ${formatMegabytes(bytes)} so far.`;
    }
    const author = interjects ? side.review?.author : composer.review.author;
    const { approve, workersWrite, makesCopies } = composer;
    return describeMode({ mode, choices, approve, author, workersWrite, inCopy: makesCopies || !!copy });
  });

  $effect(() => {
    if (writes) checkpoints.prepare(false);
  });

  /** Only typing warms an agent. A draft that was merely reopened does not. */
  let typedIn = $state.raw<object>();

  $effect(() => {
    if (hasText && typedIn === draft) composer.warm();
  });

  $effect.pre(() => {
    const threadId = project.threadId;
    untrack(() => composer.follow(threadId, project.thread));
  });

  function onkeydown(event: KeyboardEvent) {
    if (!isSendKey(event)) return;
    event.preventDefault();
    if (canSend) composer.send();
  }

  function oninput() {
    typedIn = draft;
    composer.failure = undefined;
  }

  function fitToText(input: HTMLTextAreaElement) {
    input.style.height = "";
    if (draft.text) input.style.height = `${input.scrollHeight}px`;
  }

  function register(input: HTMLTextAreaElement) {
    composer.input = input;
    input.focus();
  }

  function afterFocusing(act: () => void) {
    composer.focus();
    act();
  }
</script>

<svelte:window onpagehide={() => draft.flush()} onblur={() => draft.flush()} />

<div class="dock">
  {#if failure}
    <FailureBox {failure}><NextStep {failure} /></FailureBox>
  {/if}
  <section aria-label="Composer" bind:clientWidth={width}>
    {#if mode === "review" && !project.working}
      {#await import("../findings/ReviewSetup.svelte") then { default: ReviewSetup }}
        <div class="setup"><ReviewSetup bind:options={composer.review} /></div>
      {/await}
    {/if}
    <RunTerms />
    {#if project.threadId && comments.length > 0}
      <PendingComments threadId={project.threadId} {comments} />
    {/if}
    <textarea
      aria-label="Message"
      aria-describedby="composer-footnote"
      rows="2"
      placeholder={interjects ? "Say something to the reviewers and the author" : MODES[mode].placeholder}
      bind:value={draft.text}
      {onkeydown}
      {oninput}
      {@attach register}
      {@attach fitToText}
    ></textarea>
    <div class="controls">
      <div class="pickers grow">
        {#if width < MIN_WIDTH_FOR_ALL_MODES}
          <Select label="Mode" options={modeOptions} bind:value={composer.mode} />
        {:else}
          <Segmented label="Mode" options={modeOptions} bind:value={composer.mode} />
        {/if}
        {#if !copy || copy.own}
          <AgentPicker />
        {/if}
        {#if efforts.length > 0}
          <Select
            label="Effort"
            variant="quiet"
            options={effortOptions}
            placeholder="Effort"
            bind:value={composer.effort}
          />
        {/if}

        {#if writes}
          <Select label="Approvals" variant="quiet" options={LEVELS} bind:value={composer.approve} />
        {/if}
      </div>
      {#if !project.working || (interjects && hasText)}
        <Button
          variant={project.working ? "plain" : "primary"}
          disabled={!canSend || composer.sending}
          onclick={() => afterFocusing(() => composer.send())}
        >
          {mode === "review" && !project.working ? "Start review" : "Send"}
        </Button>
      {/if}
      {#if project.working && !project.elsewhere}
        <Button
          variant="primary"
          title={chord(".")}
          disabled={project.stopping}
          onclick={() => afterFocusing(() => project.stop())}
        >
          {project.stopping ? "Stopping…" : "Stop"}
        </Button>
      {/if}
    </div>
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
  </section>
</div>

<style>
  .dock {
    display: grid;
    flex: none;
    grid-template-columns: minmax(0, 1fr);
    gap: 8px;
    width: 100%;
    max-width: var(--measure);
    max-height: 72%;
    margin: 0 auto;
    padding: 2px var(--gutter) min(16px, 2vh);
    overflow: auto;
  }

  section {
    padding: 9px 13px 10px;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--raised);
  }

  section:has(> textarea:focus) {
    border-color: color-mix(in srgb, var(--control-line) 60%, var(--line));
  }

  .setup {
    margin-bottom: 8px;
    padding-bottom: 8px;
    border-bottom: 1px solid var(--line);
  }

  textarea {
    display: block;
    width: 100%;
    height: 42px;
    max-height: 32vh;
    padding: 1px 0;
    border: 0;
    outline: none;
    background: none;
    resize: none;
  }

  .controls {
    display: flex;
    align-items: flex-end;
    gap: 6px;
    margin: 3px 0 5px;
  }

  .controls > :global(button) {
    margin-bottom: 1px;
  }

  .pickers {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 0;
  }

  .pickers > :global(:first-child) {
    margin-right: 4px;
  }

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
    section {
      padding: 5px 9px;
    }

    textarea {
      height: 22px;
    }

    p {
      overflow: hidden;
      text-overflow: ellipsis;
      white-space: nowrap;
    }
  }
</style>

<script lang="ts">
  import { untrack } from "svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import FileChips from "../components/FileChips.svelte";
  import { hasCommandKey, isComposing, isSendKey } from "../components/keys";
  import { jump } from "../conversation/jump";
  import { notices } from "../notices/notices.svelte";
  import { project } from "../project/project.svelte";
  import { side } from "../side/side.svelte";
  import Controls from "./Controls.svelte";
  import { checkpoints } from "./checkpoints.svelte";
  import { composer } from "./composer.svelte";
  import Footnote from "./Footnote.svelte";
  import { MODES } from "./modes";
  import NextStep from "./NextStep.svelte";
  import PendingComments from "./PendingComments.svelte";
  import { pastedFiles } from "./paste";
  import QueueList from "./QueueList.svelte";
  import { queue } from "./queue.svelte";
  import RunTerms from "./RunTerms.svelte";
  import { Recall } from "./recall";
  import Suggestions from "./Suggestions.svelte";

  const MIN_WIDTH_FOR_ALL_MODES = 580;
  let width = $state(MIN_WIDTH_FOR_ALL_MODES);

  const { draft, mode, choices, writes, interjects } = $derived(composer);
  const failure = $derived(composer.failure ?? (writes ? checkpoints.failure : undefined));
  const comments = $derived(side.changes?.comments ?? []);
  const hasText = $derived(draft.text.trim() !== "");
  const canSend = $derived(
    choices.length > 0 &&
      (project.working ? hasText && !project.elsewhere && !draft.replaces : hasText || !draft.replaces),
  );

  const recall = new Recall();
  let suggestions = $state<Suggestions>();
  /** The "@" or "/" word that is being typed. */
  let trigger = $state.raw<{ word: string; start: number }>();
  const isSlashed = $derived(draft.text.startsWith("/"));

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

  $effect(() => {
    if (isSlashed) notices.attempt(composer.loadCommands());
  });

  $effect(() => {
    if (trigger && !draft.text.startsWith(trigger.word, trigger.start)) trigger = undefined;
  });

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLTextAreaElement }) {
    if (isComposing(event)) return;
    if (suggestions?.onkeydown(event) || recall.onkeydown(event, event.currentTarget, draft)) event.preventDefault();
    else if (event.key === "Escape") composer.stopEditing();
    else if (isSendKey(event)) {
      event.preventDefault();
      if (canSend) composer.send(hasCommandKey(event));
    } else if (event.key.startsWith("Page") && event.currentTarget.scrollHeight <= event.currentTarget.clientHeight) {
      event.preventDefault();
      jump.byPages(event.key === "PageUp" ? -1 : 1);
    } else if (/^(Arrow|Home|End)/.test(event.key)) trigger = undefined;
  }

  function oninput({ currentTarget: { value, selectionStart: caret } }: { currentTarget: HTMLTextAreaElement }) {
    typedIn = draft;
    composer.failure = undefined;
    const near = value.slice(Math.max(0, caret - 200), caret);
    const word = (caret === near.length && /^\/[\w:-]*$/.exec(near)?.[0]) || /(?<![^\s("'`])@\S*$/.exec(near)?.[0];
    trigger = word ? { word, start: caret - word.length } : undefined;
  }

  async function onpaste(event: ClipboardEvent) {
    const files = await pastedFiles(event);
    if (files.length > 0) composer.attach(files);
  }

  function fitToText(input: HTMLTextAreaElement) {
    input.style.height = "";
    if (draft.text) input.style.height = `${input.scrollHeight}px`;
  }

  function register(input: HTMLTextAreaElement) {
    composer.input = input;
    input.focus();
  }
</script>

<svelte:window onpagehide={() => draft.flush()} onblur={() => draft.flush()} />

<div class="above">
  {#if trigger}
    <Suggestions
      bind:this={suggestions}
      word={trigger?.word ?? ""}
      start={trigger?.start ?? 0}
      onclose={() => (trigger = undefined)}
    />
  {/if}
</div>
<div class="dock">
  {#if queue.current}
    <QueueList {...queue.current} />
  {/if}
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
    {#if draft.replaces}
      <p class="editing small dim">
        Sending this replaces your earlier message, and all that came of it.
        <button type="button" class="link" onclick={() => composer.stopEditing()}>Cancel</button>
      </p>
    {/if}
    <FileChips files={draft.files} onremove={(file) => draft.detach(file)} />
    <textarea
      aria-label="Message"
      aria-describedby="composer-footnote"
      rows="2"
      placeholder={interjects ? "Say something to the reviewers and the author" : MODES[mode].placeholder}
      bind:value={draft.text}
      {onkeydown}
      {oninput}
      {onpaste}
      onblur={() => (trigger = undefined)}
      onpointerdown={() => (trigger = undefined)}
      {@attach register}
      {@attach fitToText}
    ></textarea>
    <Controls narrow={width < MIN_WIDTH_FOR_ALL_MODES} {canSend} />
    <Footnote {hasText} />
  </section>
</div>

<style>
  .above {
    position: relative;
    width: 100%;
    max-width: var(--measure);
    margin: 0 auto;
  }

  .editing {
    margin-bottom: 4px;
  }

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

  /* At a high zoom, the conversation needs the room more. */
  @media (height < 420px) {
    section {
      padding: 5px 9px;
    }

    textarea {
      height: 22px;
    }
  }
</style>

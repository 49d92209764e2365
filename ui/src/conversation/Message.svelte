<script lang="ts">
  import GitFork from "@lucide/svelte/icons/git-fork";
  import Pencil from "@lucide/svelte/icons/pencil";
  import Undo2 from "@lucide/svelte/icons/undo-2";
  import Button from "../components/Button.svelte";
  import CopyButton from "../components/CopyButton.svelte";
  import FileChips from "../components/FileChips.svelte";
  import Fold from "../components/Fold.svelte";
  import Menu from "../components/Menu.svelte";
  import Output from "../components/Output.svelte";
  import { composer } from "../composer/composer.svelte";
  import { notices } from "../notices/notices.svelte";
  import { dialogs } from "../project/dialogs.svelte";
  import { project } from "../project/project.svelte";
  import type { Run } from "../transcript/run.svelte";

  let { run }: { run: Run } = $props();

  const PREVIEW_LENGTH = 1200;
  const PREVIEW_LINES = 16;

  const text = $derived(run.prompt.trim() || (run.mode === "review" ? "Review" : ""));
  const preview = $derived(text.slice(0, PREVIEW_LENGTH).split("\n", PREVIEW_LINES).join("\n"));
  const isCut = $derived(!run.wholePrompt.open && preview !== text);

  async function fork() {
    if (!(await notices.attempt(project.fork(run.id)))) return;
    notices.confirm("This is a new thread. The first one stays as it was.");
    composer.focus();
  }

  const rewind = (label: string, files: boolean, conversation: boolean) => ({
    label,
    onselect: () => dialogs.undo({ type: "rewind", runId: run.id, files, conversation }),
  });

  const ways = [
    { ...rewind("Files and conversation", true, true), heading: "Back to before this message" },
    rewind("Files only", true, false),
    rewind("Conversation only", false, true),
  ];
</script>

<div class="message">
  <div class="actions">
    <CopyButton text={run.prompt} label="Copy message" />
    {#if run.isEditable}
      <Button
        variant="quiet"
        aria-label="Edit and retry"
        title="Edit and retry"
        disabled={project.working}
        onclick={() => composer.edit(run)}
        ><Pencil size={13} /></Button
      >
    {/if}
    <Button variant="quiet" aria-label="Fork from here" title="Fork from here" disabled={!run.result} onclick={fork}
      ><GitFork size={13} /></Button
    >
    <Menu label="Back to this message" items={ways} variant="quiet" chevron={false} disabled={project.working}>
      <Undo2 size={13} />
    </Menu>
  </div>
  <div class="bubble" data-testid="message">
    <span class="visually-hidden">You:</span>
    {#if text}
      <p data-find="yes">{isCut ? `${preview}…` : text}</p>
    {/if}
    {#if isCut}
      <button type="button" class="link small" data-fold onclick={() => (run.wholePrompt.open = true)}>Show all</button>
    {/if}
    <FileChips files={run.files} />
    {#if run.attached}
      <Fold>
        {#snippet line()}
          <span class="small">With your comments and reverts</span>
        {/snippet}
        <Output text={run.attached} />
      </Fold>
    {/if}
  </div>
</div>

<style>
  .message {
    display: flex;
    align-items: flex-end;
    justify-content: flex-end;
    gap: 4px;
    padding: 10px 0 4px;
  }

  .bubble {
    min-width: 0;
    max-width: 85%;
    padding: 8px 13px;
    border-radius: var(--card-radius);
    background: var(--raised);
  }

  p {
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }

  .actions {
    display: flex;
    margin-bottom: 5px;
    opacity: 0;
  }

  .message:hover .actions,
  .actions:focus-within {
    opacity: 1;
  }
</style>

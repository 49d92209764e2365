<script lang="ts">
  import FileLabel from "../changes/FileLabel.svelte";
  import AgentName from "../components/AgentName.svelte";
  import Button from "../components/Button.svelte";
  import ConfirmDialog from "../components/ConfirmDialog.svelte";
  import Dialog from "../components/Dialog.svelte";
  import LineCounts from "../components/LineCounts.svelte";
  import Output from "../components/Output.svelte";
  import { composer } from "../composer/composer.svelte";
  import { formatMegabytes, formatUsage, plural, sumLines } from "../format/amounts";
  import { formatDuration } from "../format/time";
  import { request } from "../host";
  import type { Attempt, AttemptState } from "../host/protocol";
  import { project } from "../project/project.svelte";
  import { isOpen, side } from "../side/side.svelte";
  import ApplyButton from "./ApplyButton.svelte";
  import { attemptName } from "./name";

  const FILES_NAMED = 5;
  const STATES: Record<AttemptState, string> = {
    preparing: "Preparing",
    working: "Working",
    testing: "Testing",
    ready: "Ready",
    applied: "Applied",
    discarded: "Discarded",
  };

  let { attempt }: { attempt: Attempt } = $props();
  let dialog = $state<"tests" | "discard">();
  const { id, choice, files, test, error } = $derived(attempt);
  const name = $derived(attemptName(attempt));
  const scope = $derived({ type: "attempt", attemptId: id } as const);
  const open = $derived(isOpen(attempt));
  const busy = $derived(open && attempt.state !== "ready");
  const unfinished = $derived(attempt.state === "ready" && error !== undefined);
  const named = $derived(files.filter((file) => !file.ignored).slice(0, FILES_NAMED));
  const close = () => (dialog = undefined);
</script>

<article aria-label={name} data-attempt={choice.agent} data-state={attempt.state}>
  <header>
    <h3><AgentName {...choice} strong /></h3>
    <span class={["small", unfinished ? "amber" : "dim"]} role="status"
      >{unfinished ? "Unfinished" : STATES[attempt.state]}</span
    >
  </header>

  <dl class="small">
    <dt>Diff</dt>
    <dd>
      {#if busy}
        <button type="button" class="link" onclick={() => side.showChanges(scope)}>Watch it</button>
      {:else if open}
        <button type="button" class="link" onclick={() => side.showChanges(scope)}>
          {plural(files.length, "file")}
        </button>
      {:else}
        {plural(files.length, "file")}
      {/if}
      <LineCounts {...sumLines(files)} />
    </dd>
    <dt>Tests</dt>
    <dd>
      {#if test}
        <button
          type="button"
          class="result"
          style:color="var(--{test.success ? "green" : "red"})"
          title="Show the output"
          onclick={() => (dialog = "tests")}
        >
          {test.success ? "Passed" : "Failed"} in {formatDuration(test.durationMs)}
        </button>
      {:else}
        {attempt.state === "testing" ? "Running" : busy && attempt.testCommand ? "Waiting" : "Not run"}
      {/if}
    </dd>
    <dt>Time</dt>
    <dd>{attempt.durationMs > 0 ? formatDuration(attempt.durationMs) : "–"}</dd>
    <dt>Spent</dt>
    <dd>{attempt.durationMs > 0 ? formatUsage(attempt.usage) : "–"}</dd>
    {#if open}
      <dt>Disk</dt>
      <dd title={attempt.folder}>{formatMegabytes(attempt.diskBytes)}</dd>
    {/if}
  </dl>

  {#if open}
    <div class="work small">
      {#each named as file (file.path)}
        <button type="button" class="file" onclick={() => side.showChanges(scope, { path: file.path })}>
          <FileLabel {file} />
        </button>
      {/each}
      {#if files.length > named.length}
        <p class="dim">and {files.length - named.length} more</p>
      {/if}
      {#if unfinished && error}
        <p class="error"><span class="amber">{error.message}</span> <span class="dim">{error.hint}</span></p>
      {/if}
    </div>
    <footer>
      <ApplyButton {attempt} />
      <Button disabled={project.working} onclick={() => composer.aimAt(attempt)}>Follow up</Button>
      <Button
        disabled={project.working || files.length === 0}
        onclick={() => composer.secondOpinion(scope, choice.agent)}
        >Second opinion</Button
      >
      <Button disabled={project.working} onclick={() => (dialog = "discard")}>Discard…</Button>
    </footer>
  {/if}
</article>

{#if dialog === "tests" && test}
  <Dialog title="Tests of {name}" width={640} onclose={close}>
    <code>{test.command}</code>
    <Output text={test.output || "No output."} follow />
  </Dialog>
{:else if dialog === "discard"}
  <ConfirmDialog
    title="Discard {name}?"
    verb="Discard"
    act={() => request({ type: "discard", attemptId: id })}
    onclose={close}
  >
    Its copy is deleted, with {plural(files.length, "changed file")}. This cannot be undone. The project stays as it is.
  </ConfirmDialog>
{/if}

<style>
  article {
    display: flex;
    flex-direction: column;
    gap: 8px;
    min-width: 0;
    padding: 10px 12px 12px;
    border: 1px solid var(--line);
    border-radius: var(--card-radius);
  }

  header {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 8px;
  }

  h3 {
    display: flex;
    min-width: 0;
  }

  dl {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: 2px 12px;
  }

  dt {
    color: var(--dim);
  }

  .result {
    text-decoration: underline dotted;
    text-underline-offset: 3px;
  }

  .work {
    flex: 1;
    padding-top: 6px;
    border-top: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  .file {
    display: flex;
    align-items: center;
    gap: 6px;
    width: calc(100% + 8px);
    height: 24px;
    margin: 0 -4px;
    padding: 0 4px;
    border-radius: 4px;
  }

  .file:hover {
    background: var(--hover);
  }

  .error {
    margin-top: 4px;
  }

  footer {
    display: grid;
    grid-template-columns: auto auto;
    gap: 6px;
  }
</style>

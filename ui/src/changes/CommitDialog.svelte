<script lang="ts" module>
  /** By thread, so that a message outlives a dialog that was closed to mend what a hook refused. */
  const unsent = new Map<string, string>();
</script>

<script lang="ts">
  import { onMount } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import { focusOnMount, hasCommandKey } from "../components/keys";
  import Output from "../components/Output.svelte";
  import { plural } from "../format/amounts";
  import { request, toFailure } from "../host";
  import type { CommitPlan, Failure, FileChange } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import FileLabel from "./FileLabel.svelte";
  import Sentences from "./Sentences.svelte";
  import TickList from "./TickList.svelte";

  let { threadId, onclose }: { threadId: string; onclose: () => void } = $props();
  let plan = $state.raw<CommitPlan>();
  let message = $state("");
  let failure = $state.raw<Failure>();
  let busy = $state<"preview" | "draft" | "commit">();
  const skipped = new SvelteSet<string>();

  const files = $derived(plan?.files ?? []);
  const count = $derived(files.filter(({ path }) => !skipped.has(path)).length);
  const ready = $derived(!busy && count > 0 && message.trim() !== "");

  async function attempt(task: typeof busy, work: () => Promise<void>) {
    [busy, failure] = [task, undefined];
    await work().catch((error) => (failure = toFailure(error)));
    busy = undefined;
  }

  const preview = () =>
    attempt("preview", async () => {
      plan = await request({ type: "preview_commit", threadId });
      message = unsent.get(threadId) ?? plan.message;
      for (const file of plan.files) if (file.mayBeYours && file.state !== "kept") skipped.add(file.path);
    });

  const draft = () =>
    attempt("draft", async () => {
      message = await request({ type: "draft_commit_message", threadId });
      unsent.set(threadId, message);
    });

  const commit = () =>
    attempt("commit", async () => {
      const id = await request({ type: "commit", threadId, message, skip: [...skipped] });
      unsent.delete(threadId);
      notices.confirm(`Committed ${plural(count, "file")} as ${id}.`);
      onclose();
    });

  function onkeydown(event: KeyboardEvent) {
    if (event.key === "Enter" && hasCommandKey(event) && ready) commit();
  }

  onMount(preview);
</script>

{#snippet row(file: FileChange)}
  <FileLabel {file} />
{/snippet}

<Dialog title="Commit kept changes" width={560} {onclose}>
  {#if files.length > 0}
    <textarea
      class="field"
      rows="4"
      aria-label="Commit message"
      placeholder="Commit message"
      readonly={busy !== undefined}
      bind:value={message}
      oninput={(event) => unsent.set(threadId, event.currentTarget.value)}
      {onkeydown}
      {@attach focusOnMount}
    ></textarea>
  {:else if plan}
    <p>There is nothing to commit. Restore a reverted change, or send another message in Fix.</p>
  {:else if busy}
    <p class="dim" role="status">Working out what would be committed…</p>
  {/if}
  {#if failure}
    <!-- A hook's own words are the point, so they are not folded away. -->
    <FailureBox failure={{ ...failure, detail: undefined }}>
      {#if failure.detail}
        <div class="grow"><Output text={failure.detail} /></div>
      {/if}
      {#if !plan}
        <Button onclick={preview}>Try again</Button>
      {/if}
    </FailureBox>
  {/if}
  <TickList
    title="Files"
    hint="All of this thread's changes that you did not revert."
    items={files.filter((file) => !file.mayBeYours)}
    {skipped}
    {row}
  />
  <TickList
    title="May be yours"
    hint="None of the agent's tool calls explains these. Tick those that belong in the commit."
    items={files.filter((file) => file.mayBeYours)}
    {skipped}
    {row}
  />
  <Sentences title="Left out" sentences={plan?.leftOut ?? []} />

  {#snippet actions()}
    {#if files.length > 0}
      <span class="grow">
        <Button disabled={busy !== undefined} onclick={draft}
          >{busy === "draft" ? "Drafting…" : "Have the agent draft it"}</Button
        >
      </span>
      {#if busy === "commit"}
        <Button onclick={() => notices.attempt(request({ type: "stop_commit" }))}>Stop</Button>
      {:else}
        <Button onclick={onclose}>Cancel</Button>
      {/if}
      <Button variant="primary" disabled={!ready} onclick={commit}>
        {busy === "commit" ? "Committing…" : `Commit ${plural(count, "file")}`}
      </Button>
    {:else}
      <Button onclick={onclose}>Close</Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  textarea {
    flex: none;
  }
</style>

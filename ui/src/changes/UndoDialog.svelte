<script lang="ts">
  import { onMount } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import { focusOnMount } from "../components/keys";
  import { plural } from "../format/amounts";
  import { request, toFailure } from "../host";
  import type { Failure, UndoEffect, UndoPlan, UndoStep, UndoTarget } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import FilePath from "./FilePath.svelte";
  import Sentences from "./Sentences.svelte";
  import TickList from "./TickList.svelte";
  import { needsAttention, runUndo, wordsFor } from "./undo";

  const EFFECTS: Record<UndoEffect, string> = {
    restore: "restore",
    recreate: "bring back",
    delete: "delete",
    merge: "keeps later edits",
    conflict: "left alone",
  };

  let { target, onclose }: { target: UndoTarget; onclose: () => void } = $props();
  /** What will be done, and once `finished` what was. */
  let plan = $state.raw<UndoPlan>();
  let failure = $state.raw<Failure>();
  let running = $state(false);
  let finished = $state(false);
  const skipped = new SvelteSet<string>();

  const words = $derived(wordsFor(target));
  const conflicts = $derived(plan?.steps.filter((step) => step.effect === "conflict") ?? []);
  const steps = $derived(plan?.steps.filter((step) => step.effect !== "conflict") ?? []);
  const count = $derived(steps.filter(({ path }) => !skipped.has(path)).length);
  const messages = $derived(plan?.messages ?? 0);
  const amount = $derived(
    [count > 0 && plural(count, "file"), messages > 0 && plural(messages, "message")].filter(Boolean).join(" and "),
  );

  async function attempt(work: () => Promise<void>) {
    [running, failure] = [true, undefined];
    await work().catch((error) => (failure = toFailure(error)));
    running = false;
  }

  const preview = () =>
    attempt(async () => {
      plan = await request({ type: "preview_undo", target });
    });

  const run = () =>
    attempt(async () => {
      const foreseen = conflicts.length;
      plan = await runUndo(target, [...skipped]);
      finished = true;
      if (needsAttention(plan) && conflicts.length > foreseen) return;
      const left = conflicts.length > 0 ? ` ${plural(conflicts.length, "file")} in conflict left alone.` : "";
      notices.confirm(`${words.done}: ${amount || "nothing"}.${left}`);
      onclose();
    });

  onMount(preview);
</script>

{#snippet row(step: UndoStep)}
  <span class="name"><FilePath path={step.path} /></span>
  {#if step.mayBeYours && step.ignored}
    <span class="small effect" style:color="var(--amber)">may be yours</span>
  {/if}
  <span class={["small effect", step.effect === "delete" ? "deletes" : "dim"]}>{EFFECTS[step.effect]}</span>
{/snippet}

<Dialog title={words.title} width={520} {onclose}>
  {#if plan}
    {#if finished}
      <p role="status">
        {words.done}: {amount || "nothing"}. Some files changed after the preview, and were left alone.
      </p>
    {:else if steps.length === 0 && messages === 0}
      <p>
        {conflicts.length > 0 ? "Nothing can be changed safely." : "The files are already as this would leave them."}
      </p>
    {:else}
      <p class="dim">
        {#if messages > 0}
          {plural(messages, "message")} of yours will {target.type === "redo" ? "return to" : "leave"} the conversation.
        {/if}
        {#if steps.length > 0}
          Edits made since are kept.
        {/if}
        {#if target.type !== "redo"}
          Redo in the Changes pane reverses this.
        {/if}
      </p>
      <TickList title="Files" items={steps.filter((step) => !step.ignored && !step.mayBeYours)} {skipped} {row} />
      <TickList
        title="May be yours"
        hint="None of the agent's tool calls explains these. Untick those that you changed."
        items={steps.filter((step) => !step.ignored && step.mayBeYours)}
        {skipped}
        {row}
      />
      <TickList title="Ignored files" items={steps.filter((step) => step.ignored)} {skipped} {row} />
    {/if}
    {#if conflicts.length > 0}
      <section class="small" aria-label="Conflicts">
        <h3>{plural(conflicts.length, "conflict")}</h3>
        <p class="dim">
          Later edits overlap, so {conflicts.length === 1 ? "this file is" : "these files are"} left alone. Change the
          lines by hand if you still want to.
        </p>
        {#each conflicts as { path, conflict, ignored }, index (path)}
          <details open={index === 0 && !ignored}>
            <summary>{path}</summary>
            <pre>{conflict}</pre>
          </details>
        {/each}
      </section>
    {/if}
    <Sentences title="Cannot be restored" sentences={plan.unrestorable} warns />
  {:else if !failure}
    <p class="dim" role="status">Working out what would change…</p>
  {/if}
  {#if failure}
    <FailureBox {failure}><Button onclick={preview}>Preview again</Button></FailureBox>
  {/if}

  {#snippet actions()}
    {#if plan && !finished && (steps.length > 0 || messages > 0)}
      <Button onclick={onclose}>Cancel</Button>
      <Button variant="primary" disabled={running || !amount} onclick={run} {@attach focusOnMount}>
        {words.verb} {amount}
      </Button>
    {:else}
      <Button onclick={onclose}>{plan ? "Close" : "Cancel"}</Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  .name {
    flex: 1;
    min-width: 0;
  }

  .effect {
    white-space: nowrap;
  }

  .deletes {
    color: var(--red);
  }

  h3 {
    color: var(--amber);
  }

  summary {
    margin-top: 6px;
    overflow-wrap: anywhere;
    cursor: pointer;
  }

  pre {
    max-height: 200px;
    margin-top: 4px;
    padding: 8px 10px;
    overflow: auto;
    border-radius: var(--radius);
    background: var(--raised);
    white-space: pre-wrap;
  }
</style>

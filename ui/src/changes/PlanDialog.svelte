<script lang="ts">
  import { onMount } from "svelte";
  import { SvelteSet } from "svelte/reactivity";
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import { focusOnMount } from "../components/keys";
  import Output from "../components/Output.svelte";
  import { plural } from "../format/amounts";
  import { toFailure } from "../host";
  import type { Failure, UndoPlan, UndoStep } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import FilePath from "./FilePath.svelte";
  import Sentences from "./Sentences.svelte";
  import TickList from "./TickList.svelte";
  import type { PlanWords } from "./undo";

  interface Props {
    words: PlanWords;
    preview: () => Promise<UndoPlan>;
    /** Leaves the paths in `skip` alone. */
    run: (skip: string[]) => Promise<UndoPlan>;
    onclose: () => void;
  }

  /** Shows what would happen to the project's files, lets the user leave some out, and then does it. */
  let { words, preview, run, onclose }: Props = $props();
  /** What will be done, and once `finished` what was. */
  let plan = $state.raw<UndoPlan>();
  let failure = $state.raw<Failure>();
  let running = $state(false);
  let finished = $state(false);
  const skipped = new SvelteSet<string>();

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

  const look = () =>
    attempt(async () => {
      plan = await preview();
    });

  const carryOut = () =>
    attempt(async () => {
      // The outcome may take away what this dialog was opened for, so nothing is read from there afterwards.
      const [foreseen, done] = [conflicts.length, words.done];
      plan = await run([...skipped]);
      finished = true;
      if (conflicts.length > foreseen) return;
      const left = conflicts.length > 0 ? ` ${plural(conflicts.length, "file")} in conflict left alone.` : "";
      notices.confirm(`${done}: ${amount || "nothing"}.${left}`);
      onclose();
    });

  onMount(look);
</script>

{#snippet row(step: UndoStep)}
  <span class="grow"><FilePath path={step.path} /></span>
  {#if step.mayBeYours && step.ignored}
    <span class="small effect amber">may be yours</span>
  {/if}
  <span class={["small effect", step.effect === "delete" ? "red" : "dim"]}
    >{step.effect === "merge" ? "keeps later edits" : words.effects[step.effect]}</span
  >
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
          {plural(messages, "message")} of yours will {words.conversation} the conversation.
        {/if}
        {steps.length > 0 ? "Edits made since are kept." : ""}
        {words.wayBack}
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
        <h3 class="amber">{plural(conflicts.length, "conflict")}</h3>
        <p class="dim">
          {conflicts.length === 1 ? "This file is" : "These files are"} left alone, and can be changed by hand.
        </p>
        {#each conflicts as { path, conflict, ignored }, index (path)}
          <details open={index === 0 && !ignored}>
            <summary>{path}</summary>
            <Output text={conflict ?? ""} />
          </details>
        {/each}
      </section>
    {/if}
    <Sentences title="Cannot be restored" sentences={plan.unrestorable} warns />
  {:else if !failure}
    <p class="dim" role="status">Working out what would change…</p>
  {/if}
  {#if failure}
    <FailureBox {failure}><Button onclick={look}>Preview again</Button></FailureBox>
  {/if}

  {#snippet actions()}
    {#if plan && !finished && (steps.length > 0 || messages > 0)}
      <Button onclick={onclose}>Cancel</Button>
      <Button
        variant="primary"
        disabled={!amount}
        aria-busy={running}
        onclick={() => running || carryOut()}
        {@attach focusOnMount}
      >
        {words.verb} {amount}
      </Button>
    {:else}
      <Button onclick={onclose}>{plan ? "Close" : "Cancel"}</Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  .effect {
    white-space: nowrap;
  }

  summary {
    margin: 6px 0 4px;
    overflow-wrap: anywhere;
    cursor: pointer;
  }
</style>

<script lang="ts">
  import Tick from "../changes/Tick.svelte";
  import Button from "../components/Button.svelte";
  import Card from "../components/Card.svelte";
  import { isSendKey } from "../components/keys";
  import { request } from "../host";
  import type { Answers, ItemOf } from "../transcript/turn.svelte";
  import { reply } from "./reply";

  let { item }: { item: ItemOf<"question"> } = $props();

  const id = $props.id();
  const chosen = $state<Answers>([]);
  const ownWords = $state<string[]>([]);

  const answers = $derived(
    item.questions.map((_, index) => [...(chosen[index] ?? []), ownWords[index]?.trim() ?? ""].filter(Boolean)),
  );
  const complete = $derived(answers.every((answer) => answer.length > 0));

  function choose(index: number, label: string, on: boolean) {
    const multiple = item.questions[index]?.multiple;
    const others = multiple ? (chosen[index] ?? []).filter((other) => other !== label) : [];
    chosen[index] = on ? [...others, label] : others;
    if (!multiple) ownWords[index] = "";
  }

  function typeOwn(index: number) {
    if (!item.questions[index]?.multiple) chosen[index] = [];
  }

  const send = (answers?: Answers) => reply(request({ type: "answer", requestId: item.requestId, answers }));

  function sendOnEnter(event: KeyboardEvent) {
    if (isSendKey(event) && complete && event.target instanceof HTMLInputElement) send(answers);
  }
</script>

{#if item.pending}
  <Card urgent role="group" aria-label="Question" tabindex={-1} data-needs-you onkeydown={sendOnEnter}>
    {#each item.questions as question, index (index)}
      <fieldset>
        <legend>{question.text}</legend>
        {#each question.options as option, position (position)}
          <!-- biome-ignore lint/a11y/noLabelWithoutControl: Tick is an input -->
          <label>
            <Tick
              type={question.multiple ? "checkbox" : "radio"}
              name="{id}-{index}"
              checked={chosen[index]?.includes(option.label) ?? false}
              ontick={(on) => choose(index, option.label, on)}
            />
            <span>{option.label} <span class="small dim">{option.description}</span></span>
          </label>
        {/each}
        <input
          class="field"
          aria-label="Your own answer"
          placeholder="Your own answer"
          bind:value={ownWords[index]}
          oninput={() => typeOwn(index)}
        >
      </fieldset>
    {/each}
    <div class="cluster">
      <Button variant="primary" disabled={!complete} onclick={() => send(answers)}>Answer</Button>
      <Button onclick={() => send()}>Skip</Button>
    </div>
  </Card>
{:else}
  <Card data-testid="answered">
    {#each item.questions as question, index (index)}
      <div>
        <p class="dim">{question.text}</p>
        <p>{item.answers?.[index]?.join(", ") || "Not answered"}</p>
      </div>
    {/each}
  </Card>
{/if}

<style>
  fieldset {
    display: grid;
    gap: 4px;
    min-width: 0;
    padding: 0;
    border: 0;
  }

  fieldset + fieldset {
    margin-top: 8px;
  }

  legend {
    padding: 0 0 4px;
    font-weight: 600;
  }

  label {
    display: flex;
    align-items: baseline;
    gap: 8px;
    cursor: pointer;
  }

  label > :global(input) {
    align-self: start;
    margin-top: 3px;
  }

  label .dim {
    margin-left: 4px;
  }

  .field {
    margin-top: 2px;
  }
</style>

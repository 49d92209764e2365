<script lang="ts">
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import Select from "../components/Select.svelte";
  import {
    DEFAULT_FLOOR,
    DEFAULT_ROUNDS,
    type FindingSeverity,
    MAX_ROUNDS,
    type ReviewOptions,
  } from "../host/protocol";

  const CAPS = [
    { name: "rounds", label: "Rounds", placeholder: String(DEFAULT_ROUNDS), min: 1, max: MAX_ROUNDS, step: 1 },
    { name: "maxTokens", label: "Tokens", placeholder: "No cap", min: 1, step: 1 },
    { name: "maxCostUsd", label: "Spend in US dollars", placeholder: "No cap", min: 0.01, step: 0.01 },
  ] as const;

  const FLOORS: { value: FindingSeverity; label: string }[] = [
    { value: "low", label: "Any finding" },
    { value: "medium", label: "Medium and high" },
    { value: "high", label: "High only" },
  ];

  let { options = $bindable(), onclose }: { options: ReviewOptions; onclose: () => void } = $props();
  let fields: HTMLElement;

  function change(name: (typeof CAPS)[number]["name"], field: HTMLInputElement) {
    if (field.validity.valid) options = { ...options, [name]: field.value ? field.valueAsNumber : undefined };
  }

  function finish() {
    if ([...fields.querySelectorAll("input")].every((field) => field.reportValidity())) onclose();
  }

  function onkeydown(event: KeyboardEvent) {
    if (event.key !== "Enter") return;
    event.preventDefault();
    finish();
  }
</script>

<Dialog title="Limits of the debate" width={420} {onclose}>
  <p class="dim">It ends when the reviewers agree, or at the first limit.</p>
  <div class="fields" bind:this={fields}>
    {#each CAPS as { name, label, ...rules } (name)}
      <label class="row">
        {label}
        <input
          class="field"
          type="number"
          {...rules}
          value={options[name]}
          oninput={(event) => change(name, event.currentTarget)}
          {onkeydown}
        >
      </label>
    {/each}
    <div class="row">
      Another round for
      <Select
        label="Another round for"
        value={options.floor ?? DEFAULT_FLOOR}
        options={FLOORS}
        onchange={(floor) => (options = { ...options, floor })}
      />
    </div>
  </div>
  <p class="small dim">A cap counts what agents report, and not all report a cost.</p>

  {#snippet actions()}
    <Button variant="primary" onclick={finish}>Done</Button>
  {/snippet}
</Dialog>

<style>
  .fields {
    display: grid;
    gap: 8px;
  }

  .row {
    display: flex;
    align-items: center;
    justify-content: space-between;
    min-height: 32px;
  }

  input {
    width: 140px;
  }

  input:invalid {
    border-color: var(--red);
  }
</style>

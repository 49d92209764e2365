<script lang="ts" generics="Value extends string">
  import { stepFocus } from "./menu";

  interface Props {
    label: string;
    value: Value;
    /** The label of each value. */
    options: Record<Value, string>;
  }

  let { label, value = $bindable(), options }: Props = $props();

  const values = $derived(Object.keys(options) as Value[]);
</script>

<div role="radiogroup" aria-label={label} tabindex="-1" onkeydown={(event) => stepFocus(event, "button")?.click()}>
  {#each values as option (option)}
    <button
      type="button"
      role="radio"
      aria-checked={option === value}
      tabindex={option === value ? 0 : -1}
      onclick={() => (value = option)}
    >
      {options[option]}
    </button>
  {/each}
</div>

<style>
  div {
    display: inline-flex;
    flex: none;
    padding: 2px;
    border: 1px solid var(--line);
    border-radius: 7px;
  }

  button {
    height: 22px;
    padding: 0 9px;
    border-radius: 5px;
    color: var(--dim);
    font-size: 12.5px;
    font-weight: 500;
  }

  button:hover,
  [aria-checked="true"] {
    color: var(--text);
  }

  [aria-checked="true"] {
    background: var(--selected);
  }
</style>

<script lang="ts" generics="Value extends string">
  import { stepFocus } from "./menu";

  interface Props {
    label: string;
    value: Value;
    options: readonly { value: Value; label: string }[];
  }

  let { label, value = $bindable(), options }: Props = $props();
</script>

<div role="radiogroup" aria-label={label} tabindex="-1" onkeydown={(event) => stepFocus(event, "button")?.click()}>
  {#each options as { value: option, label } (option)}
    <button
      type="button"
      role="radio"
      aria-checked={option === value}
      tabindex={option === value ? 0 : -1}
      onclick={() => (value = option)}
    >
      {label}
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
    padding: 0 8px;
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

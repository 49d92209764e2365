<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";

  /** A checkbox or radio button whose edge has enough contrast, which WebKit's own lacks. */
  let { ontick, type = "checkbox", ...rest }: HTMLInputAttributes & { ontick: (ticked: boolean) => void } = $props();
</script>

<input {type} onchange={(event) => ontick(event.currentTarget.checked)} {...rest}>

<style>
  input {
    position: relative;
    z-index: 1;
    flex: none;
    width: 14px;
    height: 14px;
    border: 1px solid var(--control-line);
    border-radius: 4px;
    outline-offset: 1px;
    appearance: none;
    cursor: pointer;
  }

  input:disabled {
    opacity: 0.35;
    cursor: default;
  }

  input:is(:checked, :indeterminate) {
    border-color: var(--accent);
    background: var(--accent);
  }

  input:is(:checked, :indeterminate)::after {
    position: absolute;
    inset: 3px 2px 5px;
    border-bottom: 2px solid var(--on-accent);
    content: "";
  }

  input:checked::after {
    inset: 2px 2px 5px;
    border-left: 2px solid var(--on-accent);
    rotate: -45deg;
  }

  input[type="radio"] {
    border-radius: 50%;
  }

  input[type="radio"]:checked::after {
    inset: 3px;
    border: 0;
    border-radius: 50%;
    background: var(--on-accent);
  }
</style>

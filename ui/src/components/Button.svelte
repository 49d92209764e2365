<script lang="ts">
  import type { HTMLButtonAttributes } from "svelte/elements";

  interface Props extends HTMLButtonAttributes {
    variant?: "plain" | "primary" | "quiet" | "danger";
    /** A one-key shortcut to show. The caller handles the key. */
    key?: string;
  }

  let { variant = "plain", key, children, class: extra, ...rest }: Props = $props();
</script>

<button type="button" class={["button", variant, extra]} aria-keyshortcuts={key} {...rest}>
  {@render children?.()}
  {#if key}
    <kbd aria-hidden="true">{key}</kbd>
  {/if}
</button>

<style>
  .button {
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 5px;
    max-width: 100%;
    height: 26px;
    padding: 0 9px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    font-size: 12.5px;
    white-space: nowrap;
  }

  .button:hover:enabled {
    background: var(--hover);
  }

  .button:disabled {
    opacity: 0.5;
  }

  .quiet {
    padding: 0 6px;
    border-color: transparent;
    color: var(--dim);
  }

  .quiet:hover:enabled {
    color: var(--text);
  }

  .primary,
  .danger {
    --fill: var(--accent);
    border-color: transparent;
    outline-offset: 1px;
    background: var(--fill);
    color: var(--on-accent);
    font-weight: 600;
  }

  .danger {
    --fill: var(--red);
  }

  .button:is(.primary, .danger):hover:enabled {
    background: color-mix(in srgb, var(--fill) 86%, var(--text));
  }

  kbd {
    font-size: 11px;
    font-weight: 400;
  }

  :is(.plain, .quiet) kbd {
    color: var(--dim);
  }
</style>

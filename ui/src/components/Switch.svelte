<script lang="ts">
  let { label, checked, onchange }: { label: string; checked: boolean; onchange: (on: boolean) => void } = $props();
</script>

<button type="button" role="switch" aria-label={label} aria-checked={checked} onclick={() => onchange(!checked)}>
  <span></span>
</button>

<style>
  button {
    flex: none;
    width: 27px;
    height: 16px;
    padding: 2px;
    border-radius: 8px;
    outline-offset: 2px;
    background: var(--selected);
  }

  span {
    display: block;
    width: 12px;
    height: 12px;
    border-radius: 50%;
    background: var(--dim);
  }

  [aria-checked="true"] {
    background: var(--accent);
  }

  [aria-checked="true"] span {
    translate: 11px;
    background: var(--on-accent);
  }

  @media (prefers-reduced-motion: no-preference) {
    span {
      transition: translate 0.1s;
    }
  }
</style>

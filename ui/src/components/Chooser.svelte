<script lang="ts" generics="Item">
  import type { Snippet } from "svelte";
  import { isSendKey } from "./keys";
  import { stepIndex } from "./menu";

  /** A field, and under it a list in which the arrow keys choose while the focus stays in the field. */
  interface Props {
    typed: string;
    label: string;
    placeholder: string;
    listLabel: string;
    items: Item[];
    /** Gets an index, since the list may still be on its way when Enter is pressed. */
    onchoose: (index: number) => void;
    row: Snippet<[Item]>;
    /** Between the field and the list. */
    children?: Snippet;
  }
  let { typed = $bindable(), label, placeholder, listLabel, items, onchoose, row, children }: Props = $props();

  const id = $props.id();
  let chosen = $state(0);

  function onkeydown(event: KeyboardEvent) {
    if (isSendKey(event)) onchoose(chosen);
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      chosen = stepIndex(event.key, chosen, items.length) || 0;
      document.getElementById(`${id}-${chosen}`)?.scrollIntoView({ block: "nearest" });
    } else return;
    event.preventDefault();
  }
</script>

<div class="chooser">
  <input
    class="field"
    role="combobox"
    aria-label={label}
    aria-controls={id}
    aria-expanded={items.length > 0}
    aria-activedescendant={chosen < items.length ? `${id}-${chosen}` : undefined}
    {placeholder}
    spellcheck="false"
    data-autofocus
    bind:value={typed}
    oninput={() => (chosen = 0)}
    {onkeydown}
  >
  {@render children?.()}
  <div {id} role="listbox" aria-label={listLabel} hidden={items.length === 0}>
    {#each items as item, index (item)}
      <button
        type="button"
        role="option"
        id="{id}-{index}"
        tabindex="-1"
        aria-selected={index === chosen}
        onclick={() => onchoose(index)}
      >
        {@render row(item)}
      </button>
    {/each}
  </div>
</div>

<style>
  .chooser {
    display: flex;
    flex-direction: column;
    height: 440px;
    min-height: 0;
  }

  input {
    margin: 0 18px 8px;
  }

  [role="listbox"] {
    padding: 0 10px 10px;
    overflow: auto;
  }

  button {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0 12px;
    width: 100%;
    padding: 5px 8px;
    border-radius: var(--radius);
  }

  /* A long title is cut, and not wrapped. */
  button > :global(.grow) {
    flex-basis: 0;
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-selected="true"] {
    background: var(--selected);
  }
</style>

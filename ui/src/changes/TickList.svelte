<script lang="ts" generics="Item extends { path: string }">
  import type { Snippet } from "svelte";
  import type { SvelteSet } from "svelte/reactivity";
  import { plural } from "../format/amounts";
  import Tick from "./Tick.svelte";

  interface Props {
    title: string;
    hint?: string;
    items: Item[];
    /** The paths without a tick. */
    skipped: SvelteSet<string>;
    row: Snippet<[Item]>;
  }

  const PAGE = 200;

  let { title, hint, items, skipped, row }: Props = $props();
  const id = $props.id();
  let limit = $state(PAGE);
  const ticked = $derived(items.filter(({ path }) => !skipped.has(path)).length);

  function tick(chosen: Item[], on: boolean) {
    for (const { path } of chosen) {
      if (on) skipped.delete(path);
      else skipped.add(path);
    }
  }
</script>

{#if items.length > 0}
  <section aria-label={title}>
    <label class="all" for={id}>
      <Tick
        {id}
        checked={ticked === items.length}
        indeterminate={ticked > 0 && ticked < items.length}
        ontick={(on) => tick(items, on)}
      />
      <b>{title}</b>
      <span class="small dim">{ticked} of {items.length}</span>
    </label>
    {#if hint}
      <p class="small dim">{hint}</p>
    {/if}
    <div class="items">
      {#each items.slice(0, limit) as item, index (item.path)}
        <label for="{id}-{index}">
          <Tick
            id="{id}-{index}"
            aria-label={item.path}
            checked={!skipped.has(item.path)}
            ontick={(on) => tick([item], on)}
          />
          {@render row(item)}
        </label>
      {/each}
      {#if items.length > limit}
        <button type="button" class="link small" onclick={() => (limit += PAGE)}>
          {plural(items.length - limit, "more file")}
        </button>
      {/if}
    </div>
  </section>
{/if}

<style>
  section {
    flex: none;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: var(--card-radius);
  }

  label {
    display: flex;
    align-items: center;
    gap: 8px;
    height: 28px;
    padding: 0 12px;
    font-size: 13px;
  }

  .all,
  p {
    background: var(--raised);
  }

  .all {
    height: 32px;
  }

  b {
    flex: 1;
    font-weight: 500;
  }

  p {
    margin-top: -5px;
    padding: 0 12px 7px 34px;
  }

  .items {
    max-height: 188px;
    padding: 3px 0;
    overflow-y: auto;
  }

  button {
    padding: 4px 32px;
  }
</style>

<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import AttemptsPane from "../attempts/AttemptsPane.svelte";
  import ChangesPane from "../changes/ChangesPane.svelte";
  import Button from "../components/Button.svelte";
  import { stepFocus } from "../components/menu";
  import FindingsPane from "../findings/FindingsPane.svelte";
  import { isOpen, side, type Tab } from "./side.svelte";

  /** A column that covers the conversation needs its own way back. */
  let { closable }: { closable: boolean } = $props();

  const tabs: { tab: Tab; label: string; count?: number }[] = $derived([
    { tab: "changes", label: "Changes", count: side.changes?.summary.files.length },
    { tab: "findings", label: "Findings", count: side.review?.findings.length },
    ...(side.attempts.length > 0
      ? [{ tab: "attempts" as const, label: "Attempts", count: side.attempts.filter(isOpen).length }]
      : []),
  ]);
</script>

<header>
  <div role="tablist" aria-label="Side column" tabindex="-1" onkeydown={(event) => stepFocus(event, "button")?.click()}>
    {#each tabs as { tab, label, count } (tab)}
      <button
        type="button"
        role="tab"
        id="{tab}-tab"
        aria-selected={side.tab === tab}
        aria-controls="side-panel"
        tabindex={side.tab === tab ? 0 : -1}
        onclick={() => (side.tab = tab)}
      >
        {label} {count || ""}
      </button>
    {/each}
  </div>
  <div class="toolbar" bind:this={side.toolbar}></div>
  {#if closable}
    <Button variant="quiet" aria-label="Back to the conversation" onclick={() => side.toggle()}><X size={15} /></Button>
  {/if}
</header>
<div id="side-panel" role="tabpanel" aria-labelledby="{side.tab}-tab">
  {#if side.tab === "changes"}
    <ChangesPane />
  {:else if side.tab === "attempts"}
    <AttemptsPane />
  {:else}
    <FindingsPane />
  {/if}
</div>

<style>
  header {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 6px;
    padding: 0 14px 0 16px;
    box-shadow: inset 0 -1px var(--line);
  }

  [role="tablist"] {
    display: flex;
    gap: 16px;
    margin-right: auto;
  }

  [role="tab"] {
    height: var(--header-height);
    padding: 1px 2px 0;
    border-bottom: 2px solid transparent;
    color: var(--dim);
    white-space: nowrap;
  }

  [role="tab"]:hover {
    color: var(--text);
  }

  [role="tab"][aria-selected="true"] {
    border-color: var(--text);
    color: var(--text);
    font-weight: 600;
  }

  .toolbar {
    min-width: 0;
    padding: 6px 0;
  }

  [role="tabpanel"] {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
</style>

<script lang="ts">
  import { tick } from "svelte";
  import { agents } from "../agents/agents.svelte";
  import Dialog from "../components/Dialog.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import { isSendKey } from "../components/keys";
  import { stepIndex } from "../components/menu";
  import { joinParts, plural } from "../format/amounts";
  import { formatAge } from "../format/time";
  import { request, toFailure } from "../host";
  import { coalesce } from "../host/coalesce";
  import type { Failure, Finding, SearchHit } from "../host/protocol";
  import { layout } from "../layout/layout.svelte";
  import { project } from "../project/project.svelte";
  import { side } from "../side/side.svelte";

  let { text = "", onclose }: { text?: string; onclose: () => void } = $props();

  const SOURCES = { title: "Title", prompt: "You", finding: "Finding" };
  const id = $props.id();
  let typed = $derived(text);
  let found = $state.raw<{ text: string; hits: SearchHit[]; failure?: Failure }>({ text: "", hits: [] });
  let chosen = $state(0);
  const { hits } = $derived(found);

  const search = coalesce(async () => {
    const text = typed;
    found = await request({ type: "search", text }).then(
      (hits) => ({ text, hits }),
      (error) => ({ text, hits: [], failure: toFailure(error) }),
    );
    chosen = 0;
  });
  $effect(() => void (typed !== found.text && search()));

  const status = $derived.by(() => {
    if (hits.length > 0) return `${plural(hits.length, "result")}, the latest first`;
    if (!typed.trim()) return "Looks in the titles, messages and findings of all this project’s threads.";
    return found.text.trim() ? "Nothing has all those words." : "Searching…";
  });

  async function open(hit: SearchHit | undefined) {
    if (!hit) return;
    onclose();
    await tick();
    layout.drawerOpen = false;
    if (hit.runId && hit.source !== "finding") project.reveal(hit.threadId, hit.runId, hit.excerpt[1]);
    else project.open(hit.threadId);
    if (hit.source !== "finding") return;
    await side.reloadReview();
    const holdsMatch = ({ exchange, file }: Finding) =>
      [...exchange.flatMap(({ title, text, fix }) => [title, text, fix]), file]
        .filter((part) => part !== undefined)
        .join(" ")
        .replace(/\s/g, " ")
        .includes(hit.excerpt.join("").replace(/^…|…$/g, ""));
    side.showFindings(side.review?.findings.find(holdsMatch)?.id);
  }

  async function openChosen() {
    if (typed !== found.text) await search();
    open(hits[chosen]);
  }

  function onkeydown(event: KeyboardEvent) {
    if (isSendKey(event)) openChosen();
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      chosen = stepIndex(event.key, chosen, hits.length) || 0;
      document.getElementById(`${id}-${chosen}`)?.scrollIntoView({ block: "nearest" });
    } else return;
    event.preventDefault();
  }
</script>

<Dialog title="Search" width={640} flush {onclose}>
  <div class="search">
    <input
      class="field"
      role="combobox"
      aria-label="Words to find"
      aria-controls={id}
      aria-expanded={hits.length > 0}
      aria-activedescendant={hits[chosen] ? `${id}-${chosen}` : undefined}
      placeholder="Words to find"
      spellcheck="false"
      data-autofocus
      bind:value={typed}
      {onkeydown}
    >
    {#if found.failure}
      <div class="note"><FailureBox failure={found.failure} /></div>
    {:else}
      <p class="note small dim" role="status">{status}</p>
    {/if}
    <div {id} role="listbox" aria-label="Results" hidden={hits.length === 0}>
      {#each hits as hit, index (hit)}
        {const source = $derived(hit.source === "reply" ? agents.shortName(hit.agent ?? "") : SOURCES[hit.source])}
        <button
          type="button"
          role="option"
          id="{id}-{index}"
          tabindex="-1"
          aria-selected={index === chosen}
          onclick={() => open(hit)}
        >
          <span class="title truncate">{hit.title}</span>
          <span class="small dim">{joinParts(source, formatAge(Date.now() - hit.at))}</span>
          <span class="excerpt small dim truncate">{hit.excerpt[0]}<mark>{hit.excerpt[1]}</mark>{hit.excerpt[2]}</span>
        </button>
      {/each}
    </div>
  </div>
</Dialog>

<style>
  .search {
    display: flex;
    flex-direction: column;
    height: 460px;
    min-height: 0;
  }

  input,
  .note {
    margin: 0 18px 8px;
  }

  [role="listbox"] {
    padding: 0 10px 10px;
    overflow: auto;
  }

  button {
    display: grid;
    grid-template-columns: minmax(0, 1fr) auto;
    align-items: baseline;
    gap: 0 12px;
    width: 100%;
    padding: 6px 8px;
    border-radius: var(--radius);
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-selected="true"] {
    background: var(--selected);
  }

  .excerpt {
    grid-column: span 2;
  }

  mark {
    background: none;
    color: var(--text);
    font-weight: 650;
  }
</style>

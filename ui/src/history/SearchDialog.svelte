<script lang="ts">
  import { tick } from "svelte";
  import { agents } from "../agents/agents.svelte";
  import Chooser from "../components/Chooser.svelte";
  import Dialog from "../components/Dialog.svelte";
  import FailureBox from "../components/FailureBox.svelte";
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
  let typed = $derived(text);
  let found = $state.raw<{ text: string; hits: SearchHit[]; failure?: Failure }>({ text: "", hits: [] });
  const { hits } = $derived(found);

  const search = coalesce(async () => {
    const text = typed;
    found = await request({ type: "search", text }).then(
      (hits) => ({ text, hits }),
      (error) => ({ text, hits: [], failure: toFailure(error) }),
    );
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

  async function openAt(index: number) {
    if (typed !== found.text) await search();
    open(hits[index]);
  }
</script>

<Dialog title="Search" width={640} flush {onclose}>
  <Chooser
    bind:typed
    label="Words to find"
    placeholder="Words to find"
    listLabel="Results"
    items={hits}
    onchoose={openAt}
  >
    {#if found.failure}
      <div class="note"><FailureBox failure={found.failure} /></div>
    {:else}
      <p class="note small dim" role="status">{status}</p>
    {/if}
    {#snippet row(hit)}
      {const source = $derived(hit.source === "reply" ? agents.shortName(hit.agent ?? "") : SOURCES[hit.source])}
      <span class="truncate grow">{hit.title}</span>
      <span class="small dim">{joinParts(source, formatAge(Date.now() - hit.at))}</span>
      <span class="excerpt small dim truncate">{hit.excerpt[0]}<mark>{hit.excerpt[1]}</mark>{hit.excerpt[2]}</span>
    {/snippet}
  </Chooser>
</Dialog>

<style>
  .note {
    margin: 0 18px 8px;
  }

  .excerpt {
    flex-basis: 100%;
  }

  mark {
    background: none;
    color: var(--text);
    font-weight: 650;
  }
</style>

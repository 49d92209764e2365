<script lang="ts">
  import type { Finding } from "../host/protocol";
  import { side } from "../side/side.svelte";
  import FindingMeta from "./FindingMeta.svelte";
  import { isSettled, SEVERITIES } from "./wording";

  /** A finding as the diff shows it. */
  let { finding }: { finding: Finding } = $props();
  const severity = $derived(SEVERITIES[finding.severity]);
</script>

{#if side.review}
  <article aria-label="Finding: {finding.title}">
    <header>
      <button type="button" title="Show in Findings" onclick={() => side.showFindings(finding.id)}>
        {finding.title}
      </button>
      <span class="small" style:color={severity.color}>{severity.label}</span>
    </header>
    {#if !isSettled(finding)}
      <p class="small">{finding.exchange[0]?.text}</p>
    {/if}
    <FindingMeta review={side.review} {finding}>
      {#if finding.line !== undefined}
        <span class="dim">Line {finding.line}</span>
      {/if}
    </FindingMeta>
  </article>
{/if}

<style>
  article {
    display: grid;
    gap: 2px;
    padding: 8px 12px 9px;
    border: 1px solid var(--line);
    border-radius: var(--card-radius);
    overflow-wrap: anywhere;
  }

  header {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 10px;
  }

  header span {
    flex: none;
  }

  button {
    font-weight: 600;
  }

  button:hover {
    text-decoration: underline;
  }

  p {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
</style>

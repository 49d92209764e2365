<script lang="ts">
  import type { Snippet } from "svelte";
  import { formatMoment } from "../format/time";
  import type { Failure } from "../host/protocol";
  import HintText from "./HintText.svelte";

  /** The children are buttons for the next step. */
  let { failure, children }: { failure: Failure; children?: Snippet } = $props();
</script>

<div class="failure" role="alert" data-code={failure.code}>
  <p class="message">{failure.message}</p>
  <p class="dim">
    <HintText text={failure.hint} />
    {#if failure.resetsAt}
      The limit resets {formatMoment(failure.resetsAt)}.
    {/if}
  </p>
  {#if failure.detail}
    <details>
      <summary class="small dim">Details</summary>
      <pre>{failure.detail}</pre>
    </details>
  {/if}
  {#if children}
    <div class="actions">{@render children()}</div>
  {/if}
</div>

<style>
  .failure {
    min-width: 0;
    padding: 10px 13px;
    border: 1px solid color-mix(in srgb, var(--red) 45%, var(--line));
    border-radius: var(--card-radius);
    overflow-wrap: anywhere;
  }

  /* Nothing went wrong: these wait for the user's word. */
  .failure[data-code^="needs_"] {
    border-color: var(--amber-line);
  }

  .message {
    font-weight: 500;
  }

  summary {
    width: fit-content;
    margin-top: 4px;
    cursor: pointer;
  }

  pre {
    max-height: 200px;
    margin-top: 4px;
    overflow: auto;
    white-space: pre-wrap;
  }

  .actions {
    display: flex;
    flex-wrap: wrap;
    gap: 8px;
  }

  .actions:has(:global(*)) {
    margin-top: 8px;
  }
</style>

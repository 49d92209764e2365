<script lang="ts">
  import NoteEditor from "../changes/NoteEditor.svelte";
  import { openInEditor } from "../changes/pane.svelte";
  import Tick from "../changes/Tick.svelte";
  import Button from "../components/Button.svelte";
  import type { Finding, Review } from "../host/protocol";
  import { side } from "../side/side.svelte";
  import { actOn } from "./actions";
  import Exchange from "./Exchange.svelte";
  import FindingCode from "./FindingCode.svelte";
  import FindingMeta from "./FindingMeta.svelte";
  import FixButton from "./FixButton.svelte";
  import { isAbout, isSettled, placeLabel, SEVERITIES } from "./wording";

  interface Props {
    review: Review;
    finding: Finding;
    open: boolean;
    ticked: boolean;
    onopen: (open: boolean) => void;
    ontick: (ticked: boolean) => void;
  }

  let { review, finding, open, ticked, onopen, ontick }: Props = $props();
  let replying = $state(false);
  let reply = $state("");
  let heading: HTMLButtonElement;
  const { id, title, file, line, status, misplaced } = $derived(finding);
  const severity = $derived(SEVERITIES[finding.severity]);

  const attempt = $derived(review.scope.type === "attempt" ? review.scope : undefined);

  function showCode(path: string) {
    const inDiff = side.changes?.summary.files.some((changed) => changed.path === path);
    if (inDiff && isAbout(review, side.scope)) side.showChanges(side.scope, { path, line });
    else onopen(true);
  }

  function endReply() {
    [replying, reply] = [false, ""];
    heading.focus();
  }

  async function send() {
    if (await actOn(id, { type: "reply", text: reply.trim() })) endReply();
  }
</script>

<li class={{ open }} aria-label={title} data-finding={id} data-status={status}>
  <Tick aria-label="Select: {title}" checked={ticked} disabled={isSettled(finding)} {ontick} style="margin-top: 3px" />
  <div class="body">
    <h3>
      <button type="button" class="heading" aria-expanded={open} bind:this={heading} onclick={() => onopen(!open)}>
        <span>{title}</span>
        <span class="severity small" style:color={severity.color}>{severity.label}</span>
      </button>
    </h3>
    <FindingMeta {review} {finding}>
      {#if file}
        <button type="button" class="place link" onclick={() => showCode(file)}>{placeLabel(finding)}</button>
      {/if}
    </FindingMeta>
    {#if open}
      <div class="detail">
        {#if file && line !== undefined && !misplaced}
          <FindingCode source={attempt} path={file} {line} />
        {/if}
        <Exchange {review} remarks={finding.exchange} {title} />
        {#if replying}
          <NoteEditor
            bind:text={reply}
            label="Your reply"
            action="Reply"
            hint="The agents hear it in their next turn"
            onsave={send}
            oncancel={endReply}
          />
        {:else}
          <div class="cluster">
            {#if !isSettled(finding)}
              <FixButton {review} findings={[id]} label="Have it fixed" />
            {/if}
            <Button onclick={() => actOn(id, { type: isSettled(finding) ? "reopen" : "dismiss" })}>
              {isSettled(finding) ? "Reopen" : "Dismiss"}
            </Button>
            <Button onclick={() => (replying = true)}>Reply</Button>
            {#if file && !misplaced && !attempt}
              <Button variant="quiet" onclick={() => openInEditor(file, line)}>Open in editor</Button>
            {/if}
          </div>
        {/if}
      </div>
    {/if}
  </div>
</li>

<style>
  li {
    position: relative;
    display: flex;
    gap: 8px;
    padding: 11px 16px 12px;
    border-bottom: 1px solid var(--line);
    overflow-wrap: anywhere;
  }

  /* A long list is laid out only where it is in view. */
  li:nth-child(n + 30) {
    content-visibility: auto;
    contain-intrinsic-block-size: auto 48px;
  }

  li:hover,
  .open {
    background: var(--raised);
  }

  .body {
    flex: 1;
    min-width: 0;
  }

  .heading {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 10px;
    width: 100%;
    margin-bottom: 2px;
  }

  /* A click anywhere on a closed finding opens it. */
  li:not(.open) .heading::after {
    position: absolute;
    inset: 0;
    content: "";
  }

  .severity {
    flex: none;
    font-weight: 400;
  }

  .place {
    position: relative;
  }

  .detail {
    display: flex;
    flex-direction: column;
    gap: 10px;
    margin-top: 10px;
  }
</style>

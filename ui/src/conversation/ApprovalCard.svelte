<script lang="ts">
  import Button from "../components/Button.svelte";
  import Card from "../components/Card.svelte";
  import { bareKey, chord, focusOnMount, isSendKey } from "../components/keys";
  import Output from "../components/Output.svelte";
  import { request } from "../host";
  import type { Decision, ToolKind } from "../host/protocol";
  import { project } from "../project/project.svelte";
  import type { ItemOf } from "../transcript/turn.svelte";
  import { subjectOf } from "./describe";
  import Edits from "./Edits.svelte";
  import NoticeLine from "./NoticeLine.svelte";
  import { reply } from "./reply";

  let { approval }: { approval: ItemOf<"approval"> } = $props();

  const QUESTIONS: Partial<Record<ToolKind, string>> = {
    command: "Run this command?",
    edit: "Make this edit?",
    read: "Read this file?",
    fetch: "Fetch this address?",
    switch_mode: "Switch mode?",
  };

  const { action, toolName, args } = $derived(approval.permission);
  const question = $derived(QUESTIONS[action.kind] ?? `Use ${toolName}?`);
  const subject = $derived(subjectOf(action, toolName, (path) => project.relative(path)));
  const folder = $derived(!action.cwd || action.cwd === project.info?.path ? project.info?.name : action.cwd);

  /** Set once the user has chosen to deny. */
  let reason = $state<string>();

  const decide = (decision: Decision) => reply(request({ type: "decide", requestId: approval.requestId, decision }));
  const deny = () => decide({ type: "deny", reason: reason?.trim() || undefined });

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    const key = event.repeat || reason !== undefined ? undefined : bareKey(event);
    if (key === "y") decide({ type: "allow" });
    else if (key === "a" && !approval.caution) decide({ type: "allow_in_thread" });
    else if (key === "n") reason = "";
    else if (event.key === "Escape" && reason !== undefined) {
      reason = undefined;
      event.currentTarget.focus();
    } else return;
    event.preventDefault();
  }
</script>

{#if approval.pending}
  <Card urgent role="group" aria-label={question} tabindex={-1} data-testid="approval" data-needs-you {onkeydown}>
    <div class="cluster">
      <h3 class="grow">{question}</h3>
      {#if action.command}
        <span class="small dim" title={action.cwd ?? project.info?.path}>in {folder}</span>
      {/if}
    </div>
    {#if action.command || action.edits.length === 0 || action.paths.length > action.edits.length}
      <pre>{subject}</pre>
    {/if}
    <Edits edits={action.edits} named />
    {#if args && !action.command && action.edits.length === 0}
      <Output text={JSON.stringify(args, null, 2)} />
    {/if}
    {#if approval.caution}
      <NoticeLine message={approval.caution} severity="warning" />
    {/if}
    <div class="cluster">
      {#if reason === undefined}
        <Button variant="primary" key="Y" onclick={() => decide({ type: "allow" })}>Allow</Button>
        {#if !approval.caution}
          <Button key="A" onclick={() => decide({ type: "allow_in_thread" })}>Allow in this thread</Button>
        {/if}
        <Button key="N" onclick={() => (reason = "")}>Deny</Button>
        <span class="hint small dim">{chord("J")}, then a key</span>
      {:else}
        <input
          class="field grow"
          aria-label="Reason"
          placeholder="Say why, or what to do instead (optional)"
          bind:value={reason}
          onkeydown={(event) => isSendKey(event) && deny()}
          {@attach focusOnMount}
        >
        <Button variant="primary" onclick={deny}>Deny</Button>
        <Button onclick={() => (reason = undefined)}>Back</Button>
      {/if}
    </div>
  </Card>
{:else if approval.decision?.type === "deny"}
  {const said = $derived(approval.decision.reason)}
  <NoticeLine message={`Denied: ${subject}${said ? ` (“${said}”)` : ""}`} severity="info" />
{:else}
  <NoticeLine
    message={`${approval.decision ? "Allowed in this thread" : "Not answered"}: ${subject}`}
    severity="info"
  />
{/if}

<style>
  /* Never clipped: the user must see all of what they allow. */
  pre {
    white-space: pre-wrap;
    unicode-bidi: bidi-override;
  }

  .hint {
    margin-left: auto;
  }

  :global([data-needs-you]:focus-within) .hint {
    visibility: hidden;
  }

  input {
    padding-block: 2px;
  }
</style>

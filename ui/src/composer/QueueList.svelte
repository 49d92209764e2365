<script lang="ts">
  import Pencil from "@lucide/svelte/icons/pencil";
  import X from "@lucide/svelte/icons/x";
  import Button from "../components/Button.svelte";
  import { focusOnMount, isComposing, isSendKey } from "../components/keys";
  import { joinParts, plural } from "../format/amounts";
  import { request } from "../host";
  import type { QueuedMessage } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import { project } from "../project/project.svelte";
  import { composer } from "./composer.svelte";
  import { MODES } from "./modes";
  import { queue } from "./queue.svelte";

  let { threadId, messages, waits }: { threadId: string; messages: QueuedMessage[]; waits: boolean } = $props();

  const editing = $derived(queue.edits[threadId]);

  async function act(work: Promise<unknown>) {
    const thread = threadId;
    if (!(await notices.attempt(work))) return;
    queue.endEdit(thread);
    composer.focus();
  }

  const change = (id: string, prompt?: string) => act(request({ type: "change_queued", threadId, id, prompt }));

  function onkeydown(event: KeyboardEvent) {
    if (editing && isSendKey(event)) change(editing.id, editing.prompt);
    else if (event.key === "Escape" && !isComposing(event)) act(Promise.resolve());
    else return;
    event.preventDefault();
  }

  // A message may start just as its edit begins, and the new words must not go with its row.
  $effect(() => {
    if (!editing || messages.some(({ id, steering }) => id === editing?.id && !steering)) return;
    const { draft } = composer;
    if (editing.prompt !== editing.before) {
      draft.text = [draft.text, editing.prompt].filter(Boolean).join("\n\n");
      notices.confirm("That message started before you had saved it. Your new words are in the message field.");
    }
    queue.endEdit(threadId);
    composer.focus();
  });
</script>

{#if messages.length > 0}
  <div class="queue" data-testid="queue">
    {#if editing?.holds}
      <p class="small dim">The queue waits while you edit.</p>
    {:else}
      <p class={["small", waits ? "amber" : "dim"]}>
        {waits ? "The queue waits until you send a message from it." : "Next, when this run has finished"}
      </p>
    {/if}
    <ol class="plain-list" aria-label="Queued messages">
      {#each messages as message (message.id)}
        {const { id, options, steering } = $derived(message)}
        {const files = $derived(options.attachments?.length ?? 0)}
        <li>
          {#if editing?.id === id}
            <textarea
              class="field grow"
              aria-label="Queued message"
              rows="2"
              bind:value={editing.prompt}
              {onkeydown}
              {@attach focusOnMount}
            ></textarea>
            <Button onclick={() => change(id, editing?.prompt)}>Save</Button>
          {:else if steering}
            <span class="truncate grow">{options.prompt.slice(0, 300)}</span>
            <span class="small dim" role="status">Steering at the next pause…</span>
          {:else}
            <span class="truncate grow">{options.prompt.slice(0, 300)}</span>
            <span class="small dim"
              >{joinParts(
                options.mode !== composer.mode && `in ${MODES[options.mode].name}`,
                files > 0 && plural(files, "file"),
              )}</span
            >
            {#if !project.working || (!files && !options.command && !composer.interjects && !project.elsewhere)}
              <Button variant="quiet" onclick={() => act(request({ type: "send_queued", threadId, id }))}>
                {project.working ? "Steer now" : "Send now"}
              </Button>
            {/if}
            <Button
              variant="quiet"
              aria-label="Edit queued message"
              title="Edit"
              onclick={() => queue.beginEdit(threadId, message)}
              ><Pencil size={13} /></Button
            >
            <Button variant="quiet" aria-label="Remove queued message" title="Remove" onclick={() => change(id)}
              ><X size={13} /></Button
            >
          {/if}
        </li>
      {/each}
    </ol>
  </div>
{/if}

<style>
  .queue {
    padding: 6px 6px 3px 13px;
    border: 1px solid var(--line);
    border-radius: 12px;
  }

  ol {
    max-height: 22vh;
    overflow: auto;
  }

  li {
    display: flex;
    align-items: center;
    gap: 4px;
    min-height: 28px;
  }

  .small {
    flex: none;
    margin-right: 4px;
  }
</style>

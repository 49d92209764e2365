<script lang="ts">
  import Button from "../components/Button.svelte";
  import type { LineComment } from "../host/protocol";
  import NoteEditor from "./NoteEditor.svelte";
  import { getPane } from "./pane.svelte";

  let { comment }: { comment: LineComment } = $props();
  const pane = getPane();
  const { draft } = pane;
  const where = $derived.by(() => {
    const { firstLine, lastLine, oldSide } = comment;
    return `${oldSide ? "old " : ""}${firstLine === lastLine ? `line ${firstLine}` : `lines ${firstLine} to ${lastLine}`}`;
  });

  function focus(field: HTMLElement) {
    if (!draft.wantsFocus) return;
    draft.wantsFocus = false;
    field.focus({ preventScroll: true });
  }

  async function save() {
    if (await draft.save()) pane.list?.focus();
  }

  function cancel() {
    draft.discard();
    pane.list?.focus();
  }

  function remove() {
    pane.list?.focus();
    draft.delete(comment.id);
  }
</script>

{#if draft.comment?.id === comment.id}
  <div data-draft>
    <NoteEditor
      bind:text={draft.text}
      label="Comment on {where}"
      action="Save"
      hint="Goes with your next message"
      {focus}
      onsave={save}
      oncancel={cancel}
    />
  </div>
{:else}
  <article aria-label="Your comment on {where}">
    <p class="text">{comment.text}</p>
    <footer>
      <span class="small dim truncate">Goes with your next message · {where}</span>
      <Button variant="quiet" onclick={() => draft.edit(comment)}>Edit</Button>
      <Button variant="quiet" onclick={remove}>Delete</Button>
    </footer>
  </article>
{/if}

<style>
  article {
    padding: 9px 6px 4px 13px;
    border: 1px solid var(--line);
    border-radius: var(--card-radius);
  }

  .text {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  footer {
    display: flex;
    align-items: center;
    margin-top: -2px;
  }

  footer span {
    flex: 1;
  }
</style>

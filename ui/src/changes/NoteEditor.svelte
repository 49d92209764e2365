<script lang="ts">
  import type { Attachment } from "svelte/attachments";
  import Button from "../components/Button.svelte";
  import { focusOnMount, isComposing, isSendKey } from "../components/keys";

  interface Props {
    text: string;
    label: string;
    /** The name of the button that saves. */
    action: string;
    hint: string;
    focus?: Attachment<HTMLElement>;
    onsave: () => Promise<unknown>;
    oncancel: () => void;
  }

  /** A small field for a comment or a reply. Enter saves it, and Escape drops it. */
  let { text = $bindable(), label, action, hint, focus = focusOnMount, onsave, oncancel }: Props = $props();
  let saving = $state(false);

  async function save() {
    if (saving || !text.trim()) return;
    saving = true;
    await onsave();
    saving = false;
  }

  function onkeydown(event: KeyboardEvent) {
    const cancels = event.key === "Escape" && !isComposing(event);
    if (!cancels && !isSendKey(event)) return;
    event.preventDefault();
    event.stopPropagation();
    if (cancels) oncancel();
    else save();
  }
</script>

<div class="editor">
  <textarea
    class="field"
    rows={Math.min(Math.max(text.split("\n").length, 2), 8)}
    aria-label={label}
    placeholder={label}
    bind:value={text}
    {onkeydown}
    {@attach focus}
  ></textarea>
  <span class="small dim truncate">{hint}</span>
  <Button variant="quiet" onclick={oncancel}>Cancel</Button>
  <Button variant="primary" disabled={saving || !text.trim()} onclick={save}>{action}</Button>
</div>

<style>
  .editor {
    display: grid;
    grid-template-columns: 1fr auto auto;
    align-items: center;
    gap: 6px;
  }

  textarea {
    grid-column: 1 / -1;
  }
</style>

<script lang="ts">
  import FileText from "@lucide/svelte/icons/file-text";
  import Image from "@lucide/svelte/icons/image";
  import X from "@lucide/svelte/icons/x";
  import type { Attachment } from "../host/protocol";

  let { files, onremove }: { files: Attachment[]; onremove?: (file: Attachment) => void } = $props();
</script>

{#if files.length > 0}
  <ul class="plain-list small" aria-label="Attachments">
    {#each files as file (file.id)}
      {const Icon = $derived(file.isImage ? Image : FileText)}
      <li>
        <Icon size={13} />
        <span class="truncate">{file.name}</span>
        <span class="dim size">{Math.ceil(file.bytes / 1024).toLocaleString("en")} kB</span>
        {#if onremove}
          <button type="button" class="dim" aria-label="Remove {file.name}" onclick={() => onremove(file)}>
            <X size={13} />
          </button>
        {/if}
      </li>
    {/each}
  </ul>
{/if}

<style>
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 5px;
    padding: 3px 0 5px;
  }

  li {
    display: flex;
    align-items: center;
    gap: 5px;
    max-width: min(260px, 100%);
    height: 26px;
    padding: 0 8px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--bg);
  }

  .size {
    white-space: nowrap;
  }

  button {
    display: grid;
    flex: none;
    place-items: center;
    width: 24px;
    height: 24px;
    margin: 0 -8px 0 -3px;
  }
</style>

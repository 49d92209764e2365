<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import Button from "../components/Button.svelte";
  import Fold from "../components/Fold.svelte";
  import { plural } from "../format/amounts";
  import { request } from "../host";
  import type { LineComment } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import { side } from "../side/side.svelte";

  let { threadId, comments }: { threadId: string; comments: LineComment[] } = $props();

  const remove = (id: string) =>
    notices.attempt(request({ type: "delete_comment", threadId, id }).then(side.reloadChanges));
</script>

<div class="small" data-testid="pending-comments">
  <Fold>
    {#snippet line()}
      {plural(comments.length, "comment goes", "comments go")} with your next message
    {/snippet}
    <ul class="plain-list">
      {#each comments as { id, path, firstLine, text } (id)}
        <li>
          <button
            type="button"
            class="link truncate"
            onclick={() => side.showChanges(undefined, { path, line: firstLine })}
          >
            {path}:{firstLine}
          </button>
          <span class="truncate">{text}</span>
          <Button variant="quiet" aria-label="Remove comment" onclick={() => remove(id)}><X size={13} /></Button>
        </li>
      {/each}
    </ul>
  </Fold>
</div>

<style>
  ul {
    max-height: 130px;
    overflow: auto;
  }

  li {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  span {
    flex: 1 1 40%;
  }
</style>

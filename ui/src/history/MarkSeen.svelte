<script lang="ts">
  import { notices } from "../notices/notices.svelte";
  import { project } from "../project/project.svelte";
  import { changeThread } from "./actions";

  const unreadId = $derived(project.thread?.unread ? project.threadId : undefined);

  function markSeen() {
    if (unreadId && document.hasFocus()) notices.attempt(changeThread(unreadId, { unread: false }));
  }

  // The list is read too: a run may end, and mark the thread again, before the list has shown it as seen.
  $effect(() => void (project.threads && markSeen()));
</script>

<svelte:window onfocus={markSeen} />

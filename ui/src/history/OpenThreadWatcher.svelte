<script lang="ts">
  import { request } from "../host";
  import { notices } from "../notices/notices.svelte";
  import { project } from "../project/project.svelte";
  import { changeThread } from "./actions";

  function markSeen() {
    const { thread } = project;
    if (thread?.unread && document.hasFocus()) notices.attempt(changeThread(thread.id, { unread: false }));
  }

  /** The user may be back from a terminal. */
  function catchUp() {
    if (project.threadId) notices.attempt(request({ type: "catch_up", threadId: project.threadId }));
  }

  $effect(markSeen);
  $effect(catchUp);
</script>

<svelte:window
  onfocus={() => {
    markSeen();
    catchUp();
  }}
/>

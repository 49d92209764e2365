<script lang="ts">
  import type { Snippet } from "svelte";
  import { openLink, request } from "../host";
  import { notices } from "../notices/notices.svelte";
  import type { Target } from "./links";

  let { target, children }: { target: Target; children: Snippet } = $props();

  function follow() {
    if (target.type === "web") notices.attempt(openLink(target.url));
    else notices.attempt(request({ type: "open_in_editor", path: target.path, line: target.line }));
  }
</script>

<!-- With no `href`, the webview has nothing to prefetch or to navigate to. -->
<span
  class="link"
  role="link"
  tabindex="0"
  title={target.type === "web" ? target.url : `Open ${target.path} in your editor`}
  onclick={follow}
  onkeydown={(event) => event.key === "Enter" && follow()}
  >{@render children()}</span
>

<script lang="ts">
  import { isMac } from "../components/keys";
  import { onCue, showMenu } from "../host";
  import { notices } from "../notices/notices.svelte";
  import { type Action, menuEntries, onShortcut, perform } from "./action";

  /** Makes a window's actions answer to their keys and to the native menu. */
  let { actions }: { actions: Action[] } = $props();
  let inFront = $state(true);

  $effect(() =>
    onCue((cue) => {
      if (cue.type !== "action" || (document.querySelector("dialog") && cue.name !== "Quit")) return;
      perform(actions.find((action) => action.name === cue.name));
    }),
  );

  // On macOS all windows share one menu bar, which is that of the window in front.
  const bar = $derived(isMac && inFront ? JSON.stringify(menuEntries(actions)) : undefined);
  $effect(() => {
    if (bar) notices.attempt(showMenu(JSON.parse(bar)));
  });
</script>

<svelte:window
  onkeydown={(event) => onShortcut(actions, event)}
  onfocus={() => (inFront = true)}
  onblur={() => (inFront = false)}
/>

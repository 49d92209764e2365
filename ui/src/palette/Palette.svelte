<script lang="ts">
  import { tick } from "svelte";
  import Chooser from "../components/Chooser.svelte";
  import Dialog from "../components/Dialog.svelte";
  import { ACTIONS, openThread } from "../project/commands";
  import { dialogs } from "../project/dialogs.svelte";
  import { project } from "../project/project.svelte";
  import { type Action, byMenu, isAvailable, perform, shortcutOf } from "./action";
  import { matching } from "./match";

  let { onclose }: { onclose: () => void } = $props();

  const MAX_SHOWN = 60;
  let typed = $state("");

  const actions = $derived(byMenu(ACTIONS.filter((action) => action.key !== "k" && isAvailable(action))));
  const threads = $derived(
    project.threads.map((thread): Action => ({ menu: "Thread", name: thread.title, run: () => openThread(thread.id) })),
  );
  const search = $derived.by((): Action => {
    const text = typed.trim();
    return {
      menu: "File",
      name: `Search all threads for “${text}”`,
      run: () => dialogs.show({ type: "search", text }),
    };
  });
  const shown = $derived([
    ...matching([...actions.flatMap(({ actions }) => actions), ...threads], typed).slice(0, MAX_SHOWN),
    ...(typed.trim() ? [search] : []),
  ]);

  /** The dialog hands the focus back as it closes, so it goes first. */
  async function choose(action: Action | undefined) {
    if (!action) return;
    onclose();
    await tick();
    perform(action);
  }
</script>

<Dialog title="Commands" width={560} flush {onclose}>
  <Chooser
    bind:typed
    label="Command or thread"
    placeholder="Type a command, a thread’s title, or words to find"
    listLabel="Commands and threads"
    items={shown}
    onchoose={(index) => choose(shown[index])}
  >
    {#snippet row(action)}
      {const place = $derived(ACTIONS.includes(action) ? action.menu : action === search ? "Search" : "Go to")}
      <span class="menu small dim">{place}</span>
      <span class="truncate grow">{action.name}</span>
      <kbd class="small dim">{shortcutOf(action)}</kbd>
    {/snippet}
  </Chooser>
</Dialog>

<style>
  .menu {
    flex: 0 0 56px;
  }
</style>

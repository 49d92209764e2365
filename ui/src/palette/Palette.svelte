<script lang="ts">
  import { tick } from "svelte";
  import Dialog from "../components/Dialog.svelte";
  import { isSendKey } from "../components/keys";
  import { stepIndex } from "../components/menu";
  import { ACTIONS, openThread } from "../project/commands";
  import { dialogs } from "../project/dialogs.svelte";
  import { project } from "../project/project.svelte";
  import { type Action, byMenu, isAvailable, perform, shortcutOf } from "./action";
  import { matching } from "./match";

  let { onclose }: { onclose: () => void } = $props();

  const MAX_SHOWN = 60;
  const id = $props.id();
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
  let chosen = $state(0);

  /** The dialog hands the focus back as it closes, so it goes first. */
  async function choose(action: Action | undefined) {
    if (!action) return;
    onclose();
    await tick();
    perform(action);
  }

  function onkeydown(event: KeyboardEvent) {
    if (isSendKey(event)) choose(shown[chosen]);
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      chosen = stepIndex(event.key, chosen, shown.length) || 0;
      document.getElementById(`${id}-${chosen}`)?.scrollIntoView({ block: "nearest" });
    } else return;
    event.preventDefault();
  }
</script>

<Dialog title="Commands" width={560} flush {onclose}>
  <div class="palette">
    <input
      class="field"
      role="combobox"
      aria-label="Command or thread"
      aria-controls={id}
      aria-expanded="true"
      aria-activedescendant={shown[chosen] ? `${id}-${chosen}` : undefined}
      placeholder="Type a command, a thread’s title, or words to find"
      spellcheck="false"
      data-autofocus
      bind:value={typed}
      oninput={() => (chosen = 0)}
      {onkeydown}
    >
    <div {id} role="listbox" aria-label="Commands and threads">
      {#each shown as action, index (action)}
        <button
          type="button"
          role="option"
          id="{id}-{index}"
          tabindex="-1"
          aria-selected={index === chosen}
          onclick={() => choose(action)}
        >
          <span class="menu small dim"
            >{ACTIONS.includes(action) ? action.menu : action === search ? "Search" : "Go to"}</span
          >
          <span class="truncate grow">{action.name}</span>
          <kbd class="small dim">{shortcutOf(action)}</kbd>
        </button>
      {/each}
    </div>
  </div>
</Dialog>

<style>
  .palette {
    display: flex;
    flex-direction: column;
    height: 420px;
    min-height: 0;
  }

  input {
    margin: 0 18px 8px;
  }

  [role="listbox"] {
    padding: 0 10px 10px;
    overflow: auto;
  }

  button {
    display: flex;
    align-items: baseline;
    gap: 12px;
    width: 100%;
    padding: 5px 8px;
    border-radius: var(--radius);
  }

  button:hover {
    background: var(--hover);
  }

  button[aria-selected="true"] {
    background: var(--selected);
  }

  .menu {
    flex: 0 0 56px;
  }

  kbd {
    flex: none;
  }
</style>

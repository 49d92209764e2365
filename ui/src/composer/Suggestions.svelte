<script lang="ts">
  import { tick } from "svelte";
  import { isComposing } from "../components/keys";
  import { request } from "../host";
  import { coalesce } from "../host/coalesce";
  import type { FoundFiles } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import { perform } from "../palette/action";
  import { ACTIONS } from "../project/commands";
  import { composer } from "./composer.svelte";
  import { ownerOf } from "./slash";

  /** `word` ends at the caret, and begins at `start` with "@" or "/". */
  let { word, start, onclose }: { word: string; start: number; onclose: () => void } = $props();

  interface Entry {
    name: string;
    note: string;
    owner?: string;
    accept: () => void;
  }

  let found = $state.raw<FoundFiles>();
  let index = $state(0);

  const isFile = $derived(word.startsWith("@"));
  const query = $derived(word.slice(1).toLowerCase());

  const find = coalesce(async () => {
    found = await request({ type: "find_files", query, rescan: false });
  });

  // The list in memory answers at once, and each new "@" has it read afresh meanwhile.
  $effect(() => {
    if (!isFile) return;
    const rescan = () => request({ type: "find_files", query: "", rescan: true });
    notices.attempt(tick().then(find).then(rescan).then(find));
  });

  $effect(() => {
    index = 0;
    if (word.length > 0 && isFile) notices.attempt(tick().then(find));
  });

  async function replaceWith(text: string) {
    composer.input?.setSelectionRange(start, start + word.length);
    // Setting the field's value would leave nothing for Ctrl Z.
    document.execCommand(text ? "insertText" : "delete", false, text);
    onclose();
    await tick();
  }

  function fileEntry(path: string): Entry {
    const cut = path.lastIndexOf("/") + 1;
    const accept = () => replaceWith(/\s/.test(path) ? `"${path}" ` : `${path} `);
    return { name: path.slice(cut), note: path.slice(0, cut), accept };
  }

  function commandEntries(): Entry[] {
    const own = ACTIONS.filter(({ slash, when }) => slash && when?.() !== false).map((action) => ({
      name: `/${action.slash}`,
      note: action.name,
      owner: "Tercet",
      accept: () => replaceWith("").then(() => perform(action)),
    }));
    const agents = composer.commands
      .filter(({ allowed }) => allowed === "always" || composer.mode === "fix")
      .map(({ name, description }) => ({
        name: `/${name}`,
        note: description,
        owner: ownerOf(composer.choices),
        accept: () => replaceWith(`/${name} `),
      }));
    const place = ({ name }: Entry) => name.toLowerCase().indexOf(query);
    return [...own, ...agents].filter((entry) => place(entry) >= 0).sort((one, other) => place(one) - place(other));
  }

  const entries = $derived(isFile ? (found?.paths.map(fileEntry) ?? []) : commandEntries());
  const chosen = $derived(Math.min(index, entries.length - 1));

  /** Quick typing may be ahead of the list. */
  async function accept() {
    if (isFile) await find();
    entries[chosen]?.accept();
  }

  /** Says whether the key was taken. */
  export function onkeydown(event: KeyboardEvent): boolean {
    if (isComposing(event) || event.shiftKey || event.ctrlKey || event.metaKey) return false;
    const step = { ArrowDown: 1, ArrowUp: entries.length - 1 }[event.key];
    if (event.key === "Escape") onclose();
    else if (entries.length === 0) return isFile && !found && event.key === "Enter";
    else if (step !== undefined) index = (chosen + step) % entries.length;
    else if (event.key === "Enter" || event.key === "Tab") notices.attempt(accept());
    else return false;
    return true;
  }

  $effect(() => {
    const { input } = composer;
    const option = entries.length > 0 ? document.getElementById(`suggestion-${chosen}`) : null;
    if (!option) return;
    option.scrollIntoView({ block: "nearest" });
    input?.setAttribute("aria-controls", "suggestions");
    input?.setAttribute("aria-activedescendant", option.id);
    return () => {
      for (const name of ["aria-controls", "aria-activedescendant"]) input?.removeAttribute(name);
    };
  });

  /** The focus stays in the message field. */
  function onmousedown(event: MouseEvent, entry?: Entry) {
    event.preventDefault();
    entry?.accept();
  }
</script>

{#if entries.length > 0 || isFile}
  <div class="popup">
    {#if entries.length > 0}
      <div id="suggestions" role="listbox" tabindex="-1" aria-label={isFile ? "Files" : "Commands"} {onmousedown}>
        {#each entries as entry, place (place)}
          <div
            id="suggestion-{place}"
            role="option"
            tabindex="-1"
            aria-selected={place === chosen}
            onmousedown={(event) => onmousedown(event, entry)}
          >
            <span class="name truncate">{entry.name}</span>
            <span class="small dim truncate grow">{entry.note}</span>
            {#if entry.owner}
              <span class="small dim">{entry.owner}</span>
            {/if}
          </div>
        {/each}
      </div>
    {:else}
      <p class="dim" role="status">{found ? "No file matches. Ignored files are left out." : "Listing the files…"}</p>
    {/if}
    {#if isFile && found?.partial}
      <p class="small dim">Only the first 500,000 files are searched.</p>
    {/if}
  </div>
{/if}

<style>
  .popup {
    position: absolute;
    z-index: 2;
    right: var(--gutter);
    bottom: 4px;
    left: var(--gutter);
    padding: 4px;
    border: 1px solid var(--line);
    border-radius: var(--card-radius);
    background: var(--popup);
    box-shadow: var(--shadow);
  }

  [role="listbox"] {
    max-height: min(280px, 35vh);
    overflow: auto;
  }

  [role="option"],
  p {
    padding: 4px 9px;
  }

  [role="option"] {
    display: flex;
    align-items: baseline;
    gap: 10px;
    border-radius: var(--radius);
    white-space: nowrap;
    cursor: pointer;
  }

  [role="option"]:hover,
  [aria-selected="true"] {
    background: var(--hover);
  }

  .name {
    flex: none;
    max-width: 65%;
  }
</style>

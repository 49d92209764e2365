<script lang="ts">
  import X from "@lucide/svelte/icons/x";
  import type { Snippet } from "svelte";
  import Button from "./Button.svelte";
  import { hasCommandKey } from "./keys";

  interface Props {
    title: string;
    width?: number;
    /** The content reaches the dialog's edges. */
    flush?: boolean;
    /** Called on Escape and on the close button. The dialog is open for as long as it is mounted. */
    onclose: () => void;
    children: Snippet;
    actions?: Snippet;
  }

  let { title, width = 480, flush = false, onclose, children, actions }: Props = $props();

  function show(dialog: HTMLDialogElement) {
    const opener = document.activeElement as HTMLElement | null;
    dialog.showModal();
    (dialog.querySelector<HTMLElement>("[data-autofocus]") ?? dialog).focus();
    return () => {
      dialog.close();
      opener?.focus();
    };
  }

  /** The shortcuts of what lies behind must not hear keys, but the window's zoom must. */
  function onkeydown(event: KeyboardEvent) {
    if (!(hasCommandKey(event) && "=+-0".includes(event.key))) event.stopPropagation();
  }

  function oncancel(event: Event) {
    event.preventDefault();
    onclose();
  }
</script>

<dialog aria-label={title} tabindex="-1" style:width="{width}px" {oncancel} {onkeydown} {@attach show}>
  <header>
    <h2 class="truncate">{title}</h2>
    <Button variant="quiet" aria-label="Close" onclick={onclose}><X size={15} /></Button>
  </header>
  <div class={["body", { flush }]}>{@render children()}</div>
  {#if actions}
    <footer>{@render actions()}</footer>
  {/if}
</dialog>

<style>
  dialog {
    max-width: calc(100vw - 24px);
    max-height: calc(100vh - 24px);
    margin: auto;
    padding: 0;
    overflow: hidden;
    border: 1px solid var(--line);
    border-radius: 12px;
    outline: none;
    background: var(--bg);
    box-shadow: var(--shadow);
    color: var(--text);
    font: var(--text-size) / 1.5 var(--sans);
    white-space: normal;
  }

  dialog[open] {
    display: flex;
    flex-direction: column;
  }

  dialog::backdrop {
    background: #00000066;
  }

  header {
    display: flex;
    align-items: center;
    justify-content: space-between;
    padding: 14px 12px 6px 18px;
  }

  h2 {
    font-size: 14.5px;
  }

  .body {
    display: flex;
    flex-direction: column;
    gap: 12px;
    min-height: 0;
    padding: 4px 18px 18px;
    overflow: auto;
  }

  .flush {
    padding: 4px 0 0;
  }

  footer {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: flex-end;
    gap: 8px;
    padding: 12px 18px;
    border-top: 1px solid var(--line);
  }
</style>

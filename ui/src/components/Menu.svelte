<script lang="ts">
  import Check from "@lucide/svelte/icons/check";
  import ChevronDown from "@lucide/svelte/icons/chevron-down";
  import type { Snippet } from "svelte";
  import AgentDot from "./AgentDot.svelte";
  import Button from "./Button.svelte";
  import { type MenuItem, place, stepFocus } from "./menu";

  interface Props {
    /** The accessible name of the button and its menu. */
    label: string;
    items: MenuItem[];
    variant?: "plain" | "quiet";
    chevron?: boolean;
    disabled?: boolean;
    tabindex?: number;
    onopen?: () => void;
    /** What the button shows. */
    children: Snippet;
  }

  let {
    label,
    items,
    variant = "plain",
    chevron = true,
    disabled = false,
    tabindex,
    onopen,
    children,
  }: Props = $props();
  let anchor = $state<HTMLElement>();
  const itemCount = $derived(items.length);
  const id = $props.id();

  function open(button: HTMLElement) {
    anchor = button;
    onopen?.();
  }

  function close() {
    anchor?.focus();
    anchor = undefined;
  }

  function show(popup: HTMLElement) {
    // Reading the count places the menu again when items arrive late.
    if (!anchor || itemCount === 0) return;
    popup.togglePopover(true);
    place(popup, anchor);
    const first = popup.querySelector<HTMLElement>("[aria-checked=true]") ?? popup.querySelector("button");
    (first ?? popup).focus();
  }

  function onkeydown(event: KeyboardEvent & { currentTarget: HTMLElement }) {
    event.stopPropagation();
    if (event.key === "Escape") event.preventDefault();
    if (event.key === "Escape" || event.key === "Tab") close();
    else if (/^\S$/.test(event.key)) focusByLetter(event.currentTarget, event.key.toLowerCase());
    else stepFocus(event, "button");
  }

  function focusByLetter(popup: HTMLElement, letter: string) {
    const buttons = [...popup.querySelectorAll("button")];
    const after = buttons.indexOf(document.activeElement as HTMLButtonElement) + 1;
    const inOrder = [...buttons.slice(after), ...buttons.slice(0, after)];
    inOrder.find((button) => button.ariaLabel?.toLowerCase().startsWith(letter))?.focus();
  }

  function closeIfOutside({ target }: Event) {
    const inside = [anchor, document.getElementById(id)].some((part) => part?.contains(target as Node));
    if (!inside) anchor = undefined;
  }

  function choose(item: MenuItem) {
    if (item.disabled) return;
    close();
    item.onselect();
  }
</script>

<svelte:window onpointerdown={anchor && closeIfOutside} onresize={anchor && close} />

<Button
  {variant}
  {disabled}
  {tabindex}
  aria-label={label}
  id="{id}-button"
  aria-labelledby="{id}-button {id}-value"
  aria-haspopup="menu"
  aria-expanded={anchor !== undefined}
  onclick={(event) => (anchor ? close() : open(event.currentTarget))}
>
  <span id="{id}-value" class="value truncate">{@render children()}</span>
  {#if chevron}
    <ChevronDown size={12} />
  {/if}
</Button>

{#if anchor}
  <div {id} class="menu" popover="manual" role="menu" aria-label={label} tabindex="-1" {onkeydown} {@attach show}>
    {#each items as item, index (index)}
      {#if item.heading !== undefined}
        <div class="heading small dim" role="presentation">{item.heading}</div>
      {/if}
      <button
        type="button"
        tabindex="-1"
        aria-label={item.label}
        aria-describedby={item.note ? `${id}-${index}` : undefined}
        aria-disabled={item.disabled}
        {...item.checked === undefined ? { role: "menuitem" } : { role: "menuitemradio", "aria-checked": item.checked }}
        onpointermove={(event) => event.currentTarget.focus({ preventScroll: true })}
        onclick={() => choose(item)}
      >
        <span class="label">
          {#if item.agent}
            <AgentDot agent={item.agent} />
          {/if}
          <span class="truncate">{item.label}</span>
          {#if item.checked}
            <Check size={14} />
          {/if}
        </span>
        {#if item.note}
          <span id="{id}-{index}" class="small dim">{item.note}</span>
        {/if}
      </button>
    {/each}
  </div>
{/if}

<style>
  .value:has(:global(svg)) {
    display: inline-flex;
    align-items: center;
    gap: 5px;
  }

  .menu {
    inset: auto;
    min-width: 170px;
    max-width: min(340px, 100vw - 16px);
    padding: 4px;
    border: 1px solid var(--line);
    border-radius: var(--card-radius);
    outline: none;
    background: var(--popup);
    box-shadow: var(--shadow);
    color: var(--text);
    font: 13px / 1.4 var(--sans);
    white-space: normal;
  }

  .heading:not(:empty) {
    padding: 6px 8px 3px;
  }

  .heading:not(:first-child) {
    margin-top: 4px;
    padding-top: 4px;
    border-top: 1px solid var(--line);
  }

  button {
    display: grid;
    width: 100%;
    padding: 5px 8px;
    border-radius: 5px;
    outline: none;
  }

  button:focus {
    background: var(--selected);
  }

  button[aria-disabled="true"] {
    color: var(--dim);
    cursor: default;
  }

  .label {
    display: flex;
    align-items: center;
    gap: 8px;
    min-width: 0;
  }

  .label .truncate {
    flex: 1;
  }
</style>

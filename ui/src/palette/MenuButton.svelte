<script lang="ts">
  import MenuIcon from "@lucide/svelte/icons/menu";
  import Button from "../components/Button.svelte";
  import { isMac } from "../components/keys";
  import { showMenu } from "../host";
  import { notices } from "../notices/notices.svelte";
  import { type Action, menuEntries } from "./action";

  let { actions }: { actions: Action[] } = $props();

  function open({ currentTarget }: { currentTarget: HTMLElement }) {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    notices.attempt(showMenu(menuEntries(actions), { x: left, y: bottom }));
  }
</script>

{#if !isMac}
  <Button variant="quiet" aria-label="Main menu" title="Main menu" onclick={open}><MenuIcon size={15} /></Button>
{/if}

<script lang="ts">
  import type { Snippet } from "svelte";
  import { toFailure } from "../host";
  import type { Failure } from "../host/protocol";
  import Button from "./Button.svelte";
  import Dialog from "./Dialog.svelte";
  import FailureBox from "./FailureBox.svelte";

  interface Props {
    title: string;
    /** The label of the button that does it. */
    verb: string;
    act: () => Promise<unknown>;
    onclose: () => void;
    children: Snippet;
  }

  let { title, verb, act, onclose, children }: Props = $props();
  let failure = $state.raw<Failure>();
  let busy = $state(false);

  async function confirm() {
    busy = true;
    failure = await act().then(() => undefined, toFailure);
    busy = false;
    if (!failure) onclose();
  }
</script>

<Dialog {title} width={420} {onclose}>
  <p>{@render children()}</p>
  {#if failure}
    <FailureBox {failure} />
  {/if}
  {#snippet actions()}
    <Button data-autofocus onclick={onclose}>Cancel</Button>
    <Button variant="danger" disabled={busy} onclick={confirm}>{verb}</Button>
  {/snippet}
</Dialog>

<style>
  p {
    overflow-wrap: anywhere;
  }
</style>

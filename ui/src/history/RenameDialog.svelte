<script lang="ts">
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import { isSendKey } from "../components/keys";
  import { toFailure } from "../host";
  import type { Failure, ThreadSummary } from "../host/protocol";
  import { changeThread } from "./actions";

  let { thread, onclose }: { thread: ThreadSummary; onclose: () => void } = $props();
  let title = $derived(thread.title);
  let failure = $state.raw<Failure>();

  const rename = () => changeThread(thread.id, { title }).then(onclose, (error) => (failure = toFailure(error)));

  function onkeydown(event: KeyboardEvent) {
    if (!isSendKey(event)) return;
    event.preventDefault();
    rename();
  }
</script>

<Dialog title="Rename thread" width={420} {onclose}>
  <input
    class="field"
    aria-label="Title"
    data-autofocus
    bind:value={title}
    onfocus={(event) => event.currentTarget.select()}
    {onkeydown}
  >
  {#if failure}
    <FailureBox {failure} />
  {/if}
  {#snippet actions()}
    <Button onclick={onclose}>Cancel</Button>
    <Button variant="primary" onclick={rename}>Rename</Button>
  {/snippet}
</Dialog>

<script lang="ts">
  import AgentName from "../components/AgentName.svelte";
  import CopyButton from "../components/CopyButton.svelte";
  import Dialog from "../components/Dialog.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import Output from "../components/Output.svelte";
  import { request, toFailure } from "../host";
  import type { ThreadSummary } from "../host/protocol";

  let { thread, onclose }: { thread: ThreadSummary; onclose: () => void } = $props();
</script>

<Dialog title="Continue in terminal" width={560} {onclose}>
  {#await request({ type: "continue_in_terminal", threadId: thread.id })}
    <p class="dim" role="status">Closing the thread’s sessions…</p>
  {:then commands}
    {#each commands as { agent, command } (command)}
      <div>
        <div class="cluster">
          <span class="grow"><AgentName {agent} strong /></span>
          <CopyButton text={command} label="Copy command" />
        </div>
        <Output text={command} />
      </div>
    {/each}
    <p class="small dim">
      There Tercet approves nothing and takes no checkpoints. Quit the agent before you write here again. What you say
      to Claude Code or Codex comes back to this thread.
    </p>
  {:catch error}
    <FailureBox failure={toFailure(error)} />
  {/await}
</Dialog>

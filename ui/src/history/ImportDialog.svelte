<script lang="ts">
  import Tick from "../changes/Tick.svelte";
  import AgentName from "../components/AgentName.svelte";
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import { joinParts, plural } from "../format/amounts";
  import { formatAge } from "../format/time";
  import { request, toFailure } from "../host";
  import type { Failure, TerminalSession } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import { project } from "../project/project.svelte";

  let { onclose }: { onclose: () => void } = $props();

  let sessions = $state.raw<TerminalSession[]>();
  let ids = $state.raw<string[]>([]);
  let failure = $state.raw<Failure>();
  let busy = $state(false);

  const fail = (error: unknown) => (failure = toFailure(error));
  const tickAll = (ticked: boolean) => (ids = ticked ? (sessions ?? []).map(({ id }) => id) : []);

  request({ type: "terminal_sessions" }).then((found) => {
    sessions = found;
    tickAll(true);
  }, fail);

  async function importTicked() {
    const imported = await request({ type: "import", ids });
    await project.reloadThreads();
    project.open(imported.at(-1)?.threadId ?? project.threadId);
    notices.confirm(`Imported ${plural(imported.length, "session")}.`);
    onclose();
  }

  async function start() {
    busy = true;
    await importTicked().catch(fail);
    busy = false;
  }
</script>

<Dialog title="Import terminal sessions" width={600} {onclose}>
  {#if failure}
    <FailureBox {failure} />
  {/if}
  {#if sessions?.length}
    <p class="dim">Each becomes a thread that continues in the agent’s own session.</p>
    <ul class="plain-list">
      {#if sessions.length > 1}
        <li>
          <!-- biome-ignore lint/a11y/noLabelWithoutControl: Tick is the control -->
          <label class="dim"><Tick checked={ids.length === sessions.length} ontick={tickAll} /> All</label>
        </li>
      {/if}
      {#each sessions as { id, agent, title, updatedAt, newMessages, threadId } (id)}
        <li>
          <!-- biome-ignore lint/a11y/noLabelWithoutControl: Tick is the control -->
          <label>
            <Tick
              checked={ids.includes(id)}
              ontick={(ticked) => (ids = ticked ? [...ids, id] : ids.filter((other) => other !== id))}
            />
            <span class="truncate grow">{title}</span>
            <span class="facts small">
              <AgentName {agent} />
              <span class="dim">
                {joinParts(
                  plural(newMessages, threadId ? "new message" : "message"),
                  formatAge(Date.now() - updatedAt),
                )}
              </span>
            </span>
          </label>
        </li>
      {/each}
    </ul>
  {:else if !failure}
    <p class="dim" role="status">
      {sessions
        ? "Nothing new. The sessions that you run in this folder with Claude Code or Codex show here."
        : "Reading this folder’s sessions…"}
    </p>
  {/if}
  {#snippet actions()}
    <Button onclick={onclose}>{sessions?.length ? "Cancel" : "Done"}</Button>
    {#if sessions?.length}
      <Button variant="primary" disabled={busy || ids.length === 0} onclick={start}>
        {busy ? "Importing…" : `Import ${plural(ids.length, "session")}`}
      </Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  label {
    display: flex;
    align-items: center;
    gap: 10px;
    height: 30px;
    cursor: pointer;
  }

  .facts {
    display: flex;
    flex: none;
    gap: 10px;
  }
</style>

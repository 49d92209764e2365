<script lang="ts">
  import Button from "../components/Button.svelte";
  import Dialog from "../components/Dialog.svelte";
  import FailureBox from "../components/FailureBox.svelte";
  import Output from "../components/Output.svelte";
  import Segmented from "../components/Segmented.svelte";
  import { request, saveFile, toFailure } from "../host";
  import type { ThreadSummary } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";

  let { thread, onclose }: { thread: ThreadSummary; onclose: () => void } = $props();

  const FORMATS = [
    { value: "markdown", label: "Markdown" },
    { value: "json", label: "JSON" },
  ] as const;
  const PREVIEW_CHARS = 20_000;

  let format = $state<"markdown" | "json">("markdown");
  const exported = $derived(request({ type: "export_thread", threadId: thread.id, format }));

  async function copy(text: string) {
    await navigator.clipboard.writeText(text);
    notices.confirm("Copied the thread.");
    onclose();
  }

  async function save(text: string) {
    const name = thread.title.match(/[\p{L}\p{M}\p{N}]+/gu)?.slice(0, 8) ?? ["thread"];
    if (await saveFile(`${name.join("-").slice(0, 60)}.${format === "json" ? "json" : "md"}`, text)) onclose();
  }
</script>

<Dialog title="Export thread" width={620} {onclose}>
  <div class="cluster">
    <Segmented label="Format" bind:value={format} options={FORMATS} />
    <span class="small dim">Tools’ output is left out, and likely keys are masked.</span>
  </div>
  <div class="preview">
    {#await exported then text}
      <Output text={text.length > PREVIEW_CHARS ? `${text.slice(0, PREVIEW_CHARS)}…` : text} />
    {:catch error}
      <FailureBox failure={toFailure(error)} />
    {/await}
  </div>
  {#snippet actions()}
    {const text = $derived(exported.catch(() => ""))}
    {#await text}
      <Button disabled>Reading the thread…</Button>
    {:then text}
      <Button disabled={!text} onclick={() => notices.attempt(save(text))}>Save…</Button>
      <Button disabled={!text} variant="primary" onclick={() => notices.attempt(copy(text))}>Copy</Button>
    {/await}
  {/snippet}
</Dialog>

<style>
  .preview {
    display: grid;
    height: 260px;
  }
</style>

<script lang="ts">
  import Fold from "../components/Fold.svelte";
  import LineCounts from "../components/LineCounts.svelte";
  import Output from "../components/Output.svelte";
  import { joinParts, plural, sumLines } from "../format/amounts";
  import { formatDuration } from "../format/time";
  import { project } from "../project/project.svelte";
  import { MAX_OUTPUT, type ToolCall } from "../transcript/call.svelte";
  import { subjectOf, verbOf } from "./describe";
  import Edits from "./Edits.svelte";
  import ToolRow from "./ToolRow.svelte";

  let { call }: { call: ToolCall } = $props();

  const { action, state: progress } = $derived(call);
  const children = $derived(call.children.filter((child) => !child.hidden));
  const happened = $derived(progress === "done" || call.exitCode !== undefined);
  const verb = $derived(verbOf(action, progress === "running" ? "doing" : happened ? "done" : "attempt"));
  const subject = $derived(subjectOf(action, call.name, (path) => project.relative(path)));
  const isProse = $derived(action.kind === "sub_agent" || action.kind === "think");
  /** The line may cut a command short, so find looks at the whole one. */
  const isWholeInside = $derived(!!action.command && subject === action.command);
  const showsArgs = $derived(!action.command && action.edits.length === 0 && action.kind !== "read");
  /** Of a sub-agent's arguments, its task is the one to read. */
  const task = $derived(action.kind === "sub_agent" && (call.args as { prompt?: unknown } | undefined)?.prompt);

  const note = $derived.by(() => {
    if (progress === "blocked") return "blocked";
    if (progress === "unfinished") return "not finished";
    const failure = progress === "failed" && (call.exitCode ? `exit ${call.exitCode}` : "failed");
    const steps = children.length > 0 && plural(children.length, "step");
    return joinParts(failure, steps, happened && action.kind === "command" && formatDuration(call.durationMs));
  });
</script>

<div data-testid="tool" data-state={progress}>
  <Fold bind:open={call.open}>
    {#snippet line()}
      <span>{verb}</span>
      <span class={["truncate grow", !isProse && "mono"]} data-find={isWholeInside ? "no" : "yes"}
        >{subject.slice(0, 300)}</span
      >
      <span class={["small", progress === "failed" && "red"]}>
        {note}
        {#if progress === "done"}
          <LineCounts {...sumLines(action.edits)} />
        {/if}
      </span>
    {/snippet}
    {#if action.command}
      <Output text="$ {action.command}" findable={isWholeInside} />
    {:else if typeof task === "string"}
      <Output text={task.slice(0, MAX_OUTPUT)} />
    {:else if showsArgs && call.args}
      <Output text={JSON.stringify(call.args, null, 2).slice(0, MAX_OUTPUT)} />
    {/if}
    <Edits edits={action.edits} named={action.edits.length > 1} />
    {#if children.length > 0}
      <div>
        {#each children as child (child)}
          <ToolRow call={child} />
        {/each}
      </div>
    {/if}
    {#if call.output.length === MAX_OUTPUT}
      <p class="small dim">The output is long, so only its end is shown.</p>
    {/if}
    {#if call.output.trim() && !(action.edits.length > 0 && progress === "done")}
      <Output text={call.output} findable follow={progress === "running"} />
    {:else if progress === "done" && action.edits.length === 0}
      <p class="small dim">No output.</p>
    {/if}
    {#if call.error && !call.output.includes(call.error) && call.error !== `Exit code ${call.exitCode}`}
      <Output text={call.error} findable />
    {/if}
    {#if call.exitCode !== undefined}
      <p class={["small", call.exitCode === 0 ? "dim" : "red"]}>Exit code {call.exitCode}</p>
    {/if}
  </Fold>
  {#if !call.open && progress === "running"}
    {#each children.slice(-1) as child (child)}
      <div class="latest"><ToolRow call={child} /></div>
    {/each}
  {/if}
</div>

<style>
  .latest {
    padding-left: 16px;
  }
</style>

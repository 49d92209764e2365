<script lang="ts">
  import DiagnosticsButton from "../agents/DiagnosticsButton.svelte";
  import Button from "../components/Button.svelte";
  import { dialogs } from "../project/dialogs.svelte";
  import { trust } from "../trust/trust.svelte";
  import { count, line, list } from "./codecs";
  import Field from "./Field.svelte";
  import Row from "./Row.svelte";
  import { projectEntry, settings } from "./settings.svelte";

  const TRUST = {
    nothing_to_trust: "This folder has none.",
    untrusted: "Off, as it is not trusted.",
    changed: "Off, as it changed since you trusted it.",
    trusted: "Trusted.",
  };
</script>

<h3>This project</h3>
<Field
  label="Test command"
  codec={line}
  value={settings.ofProject?.testCommand}
  help="Runs in the project’s folder when you press Run tests."
  onsave={(command) => settings.change((all) => (projectEntry(all).testCommand = command))}
/>
<Field
  label="Set-up command"
  codec={line}
  value={settings.ofProject?.setupCommand}
  help="Prepares each new copy of the project, such as by installing its packages."
  onsave={(command) => settings.change((all) => (projectEntry(all).setupCommand = command))}
/>
<Field
  label="Ignored files to copy"
  codec={list}
  value={settings.ofProject?.copyIgnored}
  placeholder="One on each line"
  help="Copies leave out ignored files, such as .env, unless they are listed here."
  onsave={(paths) => settings.change((all) => (projectEntry(all).copyIgnored = paths))}
/>
<Field
  label="Checkpoint budget"
  codec={count}
  value={settings.ofProject?.checkpointBudgetMb}
  placeholder="2048"
  help="In MB. Past it, the oldest checkpoints go first."
  onsave={(budget) => settings.change((all) => (projectEntry(all).checkpointBudgetMb = budget))}
/>
{#if trust.current}
  <Row label="Agent configuration">
    <div class="cluster">
      <span class="dim">{TRUST[trust.current.state]}</span>
      {#if trust.current.items.length > 0}
        <Button onclick={() => dialogs.show({ type: "trust" })}>See what it runs</Button>
      {/if}
    </div>
  </Row>
{/if}

<h3>All projects</h3>
<Field
  label="Editor"
  codec={line}
  value={settings.current?.editor}
  placeholder={"code --goto {file}:{line}"}
  help={"The command that opens a file, with {file} and {line} filled in."}
  onsave={(editor) => settings.change((all) => (all.editor = editor))}
/>
<Row label="Diagnostics">
  <div class="cluster"><DiagnosticsButton /></div>
  <p class="small dim">Why an agent is not found, signed in or sandboxed, and where the log is. It holds no key.</p>
</Row>

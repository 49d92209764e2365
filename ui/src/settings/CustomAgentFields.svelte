<script lang="ts">
  import type { CustomAgent } from "../host/protocol";
  import { invalid, line, list, variables } from "./codecs";
  import Field from "./Field.svelte";

  let { agent, onsave }: { agent: CustomAgent; onsave: (patch: Partial<CustomAgent>) => unknown } = $props();

  function required(text: string | undefined, what: string): string {
    if (text) return text;
    throw invalid(`An agent needs a ${what}.`, "Type one.");
  }
</script>

<Field label="Name" codec={line} value={agent.name} onsave={(name) => onsave({ name: required(name, "name") })} />
<Field
  label="Command"
  codec={line}
  value={agent.command}
  placeholder="A program’s name or path"
  onsave={(command) => onsave({ command: required(command, "command") })}
/>
<Field
  label="Arguments"
  codec={list}
  value={agent.args}
  placeholder="One on each line"
  onsave={(args = []) => onsave({ args })}
/>
<Field
  label="Read-only arguments"
  codec={list}
  value={agent.readOnlyArgs}
  placeholder="One on each line"
  help="Added in Ask and Review, to make the agent read-only."
  onsave={(readOnlyArgs = []) => onsave({ readOnlyArgs })}
/>
<Field
  label="Variables"
  codec={variables}
  value={agent.env}
  placeholder="NAME=value, one on each line"
  onsave={(env = {}) => onsave({ env })}
/>

<script lang="ts" generics="Value">
  import { onDestroy } from "svelte";
  import { toFailure } from "../host";
  import type { Failure } from "../host/protocol";
  import { notices } from "../notices/notices.svelte";
  import type { Codec } from "./codecs";
  import Row from "./Row.svelte";

  interface Props {
    label: string;
    codec: Codec<Value>;
    value: Value | undefined;
    /** What applies while the field is empty. */
    inherited?: Value;
    placeholder?: string;
    help?: string;
    onsave: (value: Value | undefined) => unknown;
  }

  let { label, codec, value, inherited, placeholder, help, onsave }: Props = $props();

  const id = $props.id();
  /** What was typed and is not saved yet. */
  let typed = $state<string>();
  let failure = $state.raw<Failure>();

  const text = $derived(typed ?? (value === undefined ? "" : codec.write(value)));

  async function write(text: string) {
    await onsave(text.trim() ? await codec.read(text.trim()) : undefined);
  }

  async function save() {
    const text = typed;
    if (text === undefined) return;
    failure = await write(text).then(() => undefined, toFailure);
    if (!failure && typed === text) typed = undefined;
  }

  // Escape closes the dialog without a change event, and must not lose what was typed.
  onDestroy(async () => {
    const message = `${label} was not saved.`;
    const refusal = typed === undefined ? undefined : await write(typed).then(() => undefined, toFailure);
    if (refusal) notices.show({ message, hint: `${refusal.message} ${refusal.hint}`, failed: true });
  });

  const attributes = $derived({
    id,
    class: "field",
    value: text,
    placeholder: inherited === undefined ? placeholder : codec.write(inherited),
    spellcheck: false,
    "aria-label": label,
    "aria-invalid": failure !== undefined,
    "aria-describedby": `${id}-help`,
    oninput: (event: { currentTarget: { value: string } }) => (typed = event.currentTarget.value),
    onchange: save,
  });
</script>

<Row {label} {id}>
  {#if codec.multiline}
    <textarea rows={Math.min(Math.max(text.split("\n").length, 2), 12)} {...attributes}></textarea>
  {:else}
    <input {...attributes}>
  {/if}
  {#if failure}
    <p id="{id}-help" class="small red" role="alert">{failure.message} {failure.hint}</p>
  {:else if help}
    <p id="{id}-help" class="small dim">{help}</p>
  {/if}
</Row>

<style>
  .field {
    padding-block: 3px;
  }

  [aria-invalid="true"] {
    border-color: var(--red);
  }
</style>

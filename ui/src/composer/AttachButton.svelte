<script lang="ts">
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import Button from "../components/Button.svelte";
  import { composer } from "./composer.svelte";

  let picker: HTMLInputElement;

  function onchange() {
    composer.attach([...(picker.files ?? [])]);
    picker.value = "";
  }
</script>

<input type="file" multiple hidden bind:this={picker} {onchange}>
<Button
  variant="quiet"
  aria-label="Attach files"
  title="Attach images of up to 5 MB, or text files of up to 1 MB. You can also paste or drop them."
  onclick={() => picker.click()}
  ><Paperclip size={14} /></Button
>

<script lang="ts">
  import Paperclip from "@lucide/svelte/icons/paperclip";
  import Button from "../components/Button.svelte";
  import { pickAttachments } from "../host";
  import { notices } from "../notices/notices.svelte";
</script>

<Button
  variant="quiet"
  aria-label="Attach files"
  title="Attach images of up to 5 MB, or text files of up to 1 MB. You can also paste or drop them."
  onclick={() => notices.attempt(pickAttachments())}
  ><Paperclip size={14} /></Button
>

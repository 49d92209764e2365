<script lang="ts">
  import Button from "../components/Button.svelte";
  import { dialogs } from "../project/dialogs.svelte";
  import { trust } from "./trust.svelte";
</script>

{#if trust.isAwaited && trust.postponed !== trust.current?.hash}
  <section class="cluster" aria-label="Trust">
    <p class="small amber">
      {trust.current?.state === "changed"
        ? "This folder’s agent configuration has changed, and is off until you trust it again."
        : "This folder has agent configuration, which is off until you trust it."}
    </p>
    <Button onclick={() => dialogs.show({ type: "trust" })}>See what it runs</Button>
    <Button variant="quiet" onclick={() => (trust.postponed = trust.current?.hash)}>Not now</Button>
  </section>
{/if}

<style>
  section {
    padding: 7px 10px 7px 16px;
    border-bottom: 1px solid var(--line);
  }

  p {
    flex: 1 1 200px;
  }
</style>

<script lang="ts">
  import { chord } from "../components/keys";

  const KEYS = [
    ["Send", "Enter"],
    ["New line", "Shift Enter"],
    ["Stop", chord(".")],
    ["Choose a mode", `${chord("1")} to ${chord("5")}`],
    ["Go to the message field", chord("L")],
    ["Go to the open approval, or to the end", chord("J")],
    ["In an approval: allow, allow in this thread, deny", "Y, A, N"],
    ["Show or hide the threads", chord("B")],
    ["Show or hide changes and findings", chord("D")],
    ["New thread", chord("N")],
    ["Open project", chord("O")],
    ["Settings", chord(",")],
  ];
</script>

<h3>Keyboard</h3>
<dl>
  {#each KEYS as [action, keys] (action)}
    <dt>{action}</dt>
    <dd class="dim"><kbd>{keys}</kbd></dd>
  {/each}
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 8px 16px;
  }

  dd {
    text-align: right;
  }
</style>

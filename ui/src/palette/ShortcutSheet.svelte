<script lang="ts">
  import { SHORTCUTS } from "../changes/keys";
  import Dialog from "../components/Dialog.svelte";
  import { chord } from "../components/keys";
  import { ACTIONS } from "../project/commands";
  import { byMenu, shortcutOf } from "./action";

  let { onclose }: { onclose: () => void } = $props();

  const anywhere = byMenu(ACTIONS.filter((action) => action.key)).flatMap(({ actions }) => actions);
  const COLUMNS = [
    {
      Anywhere: [
        ...anywhere.map((action) => [action.name, shortcutOf(action)]),
        ["Zoom in, out, or back", chord("+ − 0")],
      ],
    },
    {
      "In the message field": [
        ["Send, or queue while an agent works", "Enter"],
        ["Steer the working agent", chord("Enter")],
        ["New line", "Shift Enter"],
        ["Name a file, or list commands", "@ /"],
        ["Recall earlier messages", "↑"],
      ],
      "In an approval": [["Allow, allow in this thread, deny", "Y A N"]],
      "In the diff": SHORTCUTS.map(({ label, shown }) => [label, shown]),
    },
  ];
</script>

<Dialog title="Keyboard shortcuts" width={820} {onclose}>
  <div class="columns">
    {#each COLUMNS as groups (groups)}
      <div>
        {#each Object.entries(groups) as [title, lines] (title)}
          <h3>{title}</h3>
          <dl>
            {#each lines as [action, keys] (action)}
              <dt>{action}</dt>
              <dd class="dim"><kbd>{keys}</kbd></dd>
            {/each}
          </dl>
        {/each}
      </div>
    {/each}
  </div>
</Dialog>

<style>
  .columns {
    display: flex;
    flex-wrap: wrap;
    gap: 16px 40px;
  }

  .columns > div {
    flex: 1 1 auto;
  }

  h3 {
    margin-bottom: 6px;
    padding-bottom: 4px;
    border-bottom: 1px solid var(--line);
  }

  dl + h3 {
    margin-top: 16px;
  }

  dl {
    display: grid;
    grid-template-columns: 1fr auto;
    gap: 5px 16px;
    font-size: 12.5px;
  }

  dd {
    text-align: right;
    word-spacing: 2px;
  }
</style>

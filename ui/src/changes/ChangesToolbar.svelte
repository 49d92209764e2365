<script lang="ts">
  import { agents } from "../agents/agents.svelte";
  import { attemptName } from "../attempts/name";
  import Menu from "../components/Menu.svelte";
  import type { MenuItem } from "../components/menu";
  import { joinParts, plural } from "../format/amounts";
  import type { ChangeScope, WritingTurn } from "../host/protocol";
  import { dialogs } from "../project/dialogs.svelte";
  import { project } from "../project/project.svelte";
  import PaneToolbar from "../side/PaneToolbar.svelte";
  import { isOpen, side } from "../side/side.svelte";
  import { view } from "./view.svelte";

  let { threadId, onfold }: { threadId: string; onfold: (folded: boolean) => void } = $props();

  // The turns stay on offer while another scope loads, or fails to.
  let turns = $state.raw<WritingTurn[]>([]);
  $effect.pre(() => {
    if (side.changes) turns = side.changes.turns;
  });

  const choice = (label: string, scope: ChangeScope, rest: Partial<MenuItem>): MenuItem => ({
    label,
    checked: JSON.stringify(scope) === JSON.stringify(side.scope),
    onselect: () => side.setScope(scope),
    ...rest,
  });

  const scopes = $derived([
    choice("Thread", { type: "thread", threadId }, { note: "All its turns together" }),
    ...(project.info?.isGit ? [choice("Uncommitted", { type: "uncommitted" }, { note: "Your own edits too" })] : []),
    ...side.attempts
      .filter(isOpen)
      .map((attempt) =>
        choice(
          attemptName(attempt),
          { type: "attempt", attemptId: attempt.id },
          { agent: attempt.choice.agent, note: "In its own copy" },
        ),
      ),
    ...turns
      .map(({ turnId, agent, files, undone }, index) =>
        choice(
          `Turn ${index + 1}`,
          { type: "turn", turnId },
          {
            note: joinParts(agents.shortName(agent), plural(files, "file"), undone && "undone"),
            heading: index === turns.length - 1 ? "" : undefined,
          },
        ),
      )
      .reverse(),
  ]);

  const views: MenuItem[] = $derived([
    { label: "Unified", checked: !view.split, onselect: () => (view.split = false) },
    { label: "Side by side", checked: view.split, onselect: () => (view.split = true) },
    {
      label: "Show whitespace changes",
      heading: "",
      checked: !view.ignoreWhitespace,
      onselect: () => (view.ignoreWhitespace = false),
    },
    {
      label: "Hide whitespace changes",
      checked: view.ignoreWhitespace,
      onselect: () => (view.ignoreWhitespace = true),
    },
    { label: "Fold all files", heading: "", onselect: () => onfold(true) },
    { label: "Unfold all files", onselect: () => onfold(false) },
    { label: "Keys…", heading: "", onselect: () => dialogs.show({ type: "shortcuts" }) },
  ]);
</script>

<PaneToolbar>
  <Menu label="Changes to show" items={scopes}
    >{scopes.find((scope) => scope.checked)?.label ?? (side.scope.type === "turn" ? "Turn" : "Attempt")}</Menu
  >
  <Menu label="Diff view" items={views}>{view.split ? "Side by side" : "Unified"}</Menu>
</PaneToolbar>

import { composer } from "../composer/composer.svelte";
import type { Action } from "../palette/action";
import { side } from "../side/side.svelte";
import { testRun } from "../testrun/testrun.svelte";
import type { Turn } from "../transcript/turn.svelte";
import { dialogs } from "./dialogs.svelte";
import { project } from "./project.svelte";

export const latestWritingTurn = () =>
  project.transcript?.runs
    .flatMap((run) => run.turns)
    .findLast((turn) => turn.editsProject && turn.changes?.files.length);

/** An action on the latest turn that wrote, while it stands and no agent works. */
function onLatestTurn(name: string, run: (turn: Turn) => unknown, when = () => true): Action {
  const standing = () => {
    const turn = project.working ? undefined : latestWritingTurn();
    return turn && !project.transcript?.undoneTurns.includes(turn.id) ? [turn] : [];
  };
  return { menu: "Changes", name, when: () => when() && standing().length > 0, run: () => standing().forEach(run) };
}

export const CHANGE_ACTIONS: Action[] = [
  { menu: "Changes", name: "Show the changes", when: () => !!project.threadId, run: () => side.showChanges() },
  { menu: "Changes", name: "Show the findings", when: () => !!side.review, run: () => side.showFindings() },
  {
    menu: "Changes",
    name: "Show the attempts",
    when: () => side.attempts.length > 0,
    run: () => side.show("attempts"),
  },
  onLatestTurn(
    "Run tests",
    (turn) => testRun.start(turn.id),
    () => !testRun.running,
  ),
  onLatestTurn("Get a second opinion", (turn) => composer.secondOpinion({ type: "turn", turnId: turn.id }, turn.agent)),
  {
    ...onLatestTurn("Undo the latest turn", (turn) =>
      dialogs.undo({ type: "revert", scope: { type: "turn", turnId: turn.id } }),
    ),
    slash: "undo",
  },
  {
    menu: "Changes",
    name: "Redo",
    slash: "redo",
    when: () => !project.working && !!side.changes?.redo,
    run: () => dialogs.undo({ type: "redo" }),
  },
  {
    menu: "Changes",
    name: "Commit kept changes",
    slash: "commit",
    when: () => !project.working && !!project.info?.isGit && !!side.changes?.turns.length,
    run: () => project.threadId && dialogs.show({ type: "commit", threadId: project.threadId }),
  },
];

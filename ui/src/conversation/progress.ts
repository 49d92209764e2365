import { joinParts, plural } from "../format/amounts";
import { nowBySecond } from "../format/clock";
import { formatClock } from "../format/time";
import type { Remark, Stance } from "../host/protocol";
import { project } from "../project/project.svelte";
import { side } from "../side/side.svelte";
import type { Run } from "../transcript/run.svelte";
import type { Turn } from "../transcript/turn.svelte";

/** "Working · 0:44", for a turn that has not ended. */
export function progressOf(turn: Turn): string {
  const doing = project.stopping ? "Stopping…" : turn.waiting ? "Waiting for you" : (turn.status ?? "Working");
  return joinParts(doing, formatClock(nowBySecond() - turn.startedAt));
}

/** The page has the findings of a thread's latest review only, which began at its last first round. */
function isInLatestReview(run: Run): boolean {
  const runs = project.transcript?.runs ?? [];
  return !runs.slice(runs.indexOf(run) + 1).some((later) => later.turns.some((turn) => turn.round === 1));
}

/** What a turn brought to the review: "4 findings", or "fixed 3, disputed 1". */
export function tallyOf(run: Run, turn: Turn): string | undefined {
  const review = side.review;
  if (!review || turn.ending?.outcome !== "finished" || run.mode !== "review" || !isInLatestReview(run))
    return undefined;

  const seats = review.reviewers.filter(({ choice }) => choice.agent === turn.agent);
  const seat = seats.length === 1 ? seats[0] : seats.find(({ choice }) => choice.model === turn.model);
  const isByTurn = ({ by }: Remark) =>
    by.type === turn.role && (by.type !== "reviewer" || review.reviewers[by.index] === seat);
  const remarks = review.findings
    .flatMap((finding) => finding.exchange)
    .filter((remark) => remark.round === turn.round && isByTurn(remark));
  const count = (stance: Stance) => remarks.filter((remark) => remark.stance === stance).length;

  if (turn.role === "reviewer") return count("raise") ? plural(count("raise"), "finding") : undefined;
  const parts = [count("fix") && `fixed ${count("fix")}`, count("rebut") && `disputed ${count("rebut")}`];
  return parts.filter(Boolean).join(", ");
}

import { formatCost, formatCount, totalTokens } from "../format/amounts";
import { formatDuration } from "../format/time";
import type { RoundUsage } from "../host/protocol";

/** A sum that leaves out unknown figures says so, and one with none known is unknown. */
function sum(figures: (number | undefined)[], format: (total: number) => string): string {
  const known = figures.filter((figure) => figure !== undefined);
  if (known.length === 0) return "unknown";
  const total = format(known.reduce((all, figure) => all + figure));
  return known.length < figures.length ? `at least ${total}` : total;
}

/** The tokens, cost and time of some turns, in words. */
export function spending(turns: RoundUsage[]): string[] {
  return [
    sum(
      turns.map(({ usage }) => usage.tokens && totalTokens(usage.tokens)),
      formatCount,
    ),
    sum(
      turns.map(({ usage }) => usage.costUsd),
      formatCost,
    ),
    sum(
      turns.map(({ durationMs }) => durationMs),
      formatDuration,
    ),
  ];
}

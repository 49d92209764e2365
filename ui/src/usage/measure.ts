import { formatCost, formatCount, formatLeastCost, totalTokens } from "../format/amounts";
import type { Spending } from "../host/protocol";

export type Measure = "tokens" | "cost";

/** What is known, for the length of a bar. */
export function amount({ usage }: Spending, measure: Measure): number {
  return measure === "cost" ? (usage.costUsd ?? 0) : usage.tokens ? totalTokens(usage.tokens) : 0;
}

export const formatAmount = (value: number, measure: Measure) =>
  measure === "cost" ? formatCost(value) : formatCount(value);

/** An unknown figure never reads as zero, and a sum that lacks some says so. */
export function describe(spending: Spending, measure: Measure): string {
  const known = measure === "cost" ? spending.usage.costUsd : spending.usage.tokens;
  if (known === undefined && spending.turns > 0) return "unknown";
  const value = amount(spending, measure);
  if (measure === "tokens" || spending.turnsOfUnknownCost === 0) return formatAmount(value, measure);
  return formatLeastCost(value);
}

/** "2 Jan", from a local day as YYYY-MM-DD. */
export const formatDay = (day: string) =>
  new Date(`${day}T12:00`).toLocaleDateString("en-GB", { day: "numeric", month: "short" });

import type { Tokens, Usage } from "../host/protocol";

/** "1 file", "3 files". */
export const plural = (count: number, one: string, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

export const totalTokens = (tokens: Tokens) => tokens.input + tokens.cacheRead + tokens.cacheWrite + tokens.output;

/** "950", "4.1k", "41k", "1.2M". */
export function formatCount(count: number): string {
  if (count < 1000) return String(count);
  const [value, unit] = count < 999_500 ? [count / 1e3, "k"] : [count / 1e6, "M"];
  return `${Number(value.toFixed(value < 10 ? 1 : 0))}${unit}`;
}

export function formatCost(usd: number | undefined): string {
  if (usd === undefined) return "cost unknown";
  return usd > 0 && usd < 0.005 ? "<$0.01" : `$${usd.toFixed(2)}`;
}

export const formatLeastCost = (usd: number) => `at least $${usd.toFixed(usd < 0.01 ? 3 : 2)}`;

/** "41k tokens · $0.31". A `partial` cost leaves out agents that report none. */
export function formatUsage({ tokens, costUsd }: Usage, partial = false): string {
  const cost = partial && costUsd !== undefined ? formatLeastCost(costUsd) : formatCost(costUsd);
  return joinParts(tokens && `${formatCount(totalTokens(tokens))} tokens`, cost);
}

export const formatMegabytes = (bytes: number) => `${Math.ceil(bytes / 1e6).toLocaleString("en")} MB`;

/** Joins the parts that are there with a middle dot. */
export const joinParts = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(" · ");

export const sumLines = (files: { added: number; removed: number }[]) => ({
  added: files.reduce((sum, file) => sum + file.added, 0),
  removed: files.reduce((sum, file) => sum + file.removed, 0),
});

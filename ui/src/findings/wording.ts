import { joinParts } from "../format/amounts";
import type {
  AgentChoice,
  ChangeScope,
  Finding,
  FindingSeverity,
  FindingStatus,
  Review,
  Speaker,
} from "../host/protocol";

export const SEVERITIES: Record<FindingSeverity, { label: string; color: string }> = {
  high: { label: "High", color: "var(--red)" },
  medium: { label: "Medium", color: "var(--amber)" },
  low: { label: "Low", color: "var(--dim)" },
};

/** As counted in the footer, in its order. */
const TALLIED: Record<FindingStatus, string> = {
  open: "open",
  verified: "verified",
  fixed: "to verify",
  disputed: "disputed",
  unresolved: "unresolved",
  withdrawn: "withdrawn",
  dismissed: "dismissed",
};

export const isSettled = ({ status }: Finding) => ["verified", "withdrawn", "dismissed"].includes(status);

/** Findings on an attempt belong to its diff alone, and no others belong there. */
export function isAbout(review: Review, shown: ChangeScope): boolean {
  const [reviewed, showing] = [review.scope, shown].map((scope) => scope.type === "attempt" && scope.attemptId);
  return reviewed === showing;
}

export const placeLabel = ({ file, line }: Finding) => (line === undefined ? file : `${file}:${line}`);

/** "2 verified · 1 to verify". */
export function tally(findings: Finding[]): string {
  const groups = Map.groupBy(findings, ({ status }): string => status);
  return joinParts(
    ...Object.entries(TALLIED).map(([status, word]) => groups.has(status) && `${groups.get(status)?.length} ${word}`),
  );
}

/** The agent behind a speaker. Its model is given only where the same agent reviews twice. */
export function choiceOf(review: Review, by: Speaker): AgentChoice | undefined {
  if (by.type === "user") return undefined;
  if (by.type === "author") return review.author && { agent: review.author.agent };
  const choice = review.reviewers[by.index]?.choice;
  const twice = review.reviewers.filter((other) => other.choice.agent === choice?.agent).length > 1;
  return choice && (twice ? choice : { agent: choice.agent });
}

export function statusOf(finding: Finding, nameOf: (by: Speaker) => string): { label: string; color: string } {
  switch (finding.status) {
    case "open":
      return { label: "Open", color: "var(--dim)" };
    case "fixed":
      return { label: "Fixed, not yet verified", color: "var(--dim)" };
    case "verified": {
      const sinceFix = finding.exchange.slice(finding.exchange.findLastIndex(({ stance }) => stance === "fix") + 1);
      const names = new Set(sinceFix.filter(({ stance }) => stance === "verify").map(({ by }) => nameOf(by)));
      return { label: `✓ Fix verified${names.size ? ` by ${[...names].join(" and ")}` : ""}`, color: "var(--green)" };
    }
    case "disputed":
      return { label: `Disputed, round ${finding.exchange.at(-1)?.round ?? 1}`, color: "var(--amber)" };
    case "withdrawn":
      return { label: "Withdrawn after debate", color: "var(--dim)" };
    case "unresolved":
      return { label: "Unresolved", color: "var(--amber)" };
    case "dismissed":
      return { label: "Dismissed by you", color: "var(--dim)" };
  }
}

import { agents } from "../agents/agents.svelte";
import type { AgentChoice, AgentStatus, ApprovalLevel, Mode } from "../host/protocol";

const APPROVALS: Record<ApprovalLevel, string> = {
  ask: "Asks before every edit and command.",
  edits: "Edits files, asks before commands.",
  all: "Edits files and runs any command without asking.",
};

/** What holds every one of these agents to read-only. */
export function describeHold(held: (AgentStatus | undefined)[]): string {
  const all = (layer: "byAgent" | "bySystem") =>
    held.every((agent) => agent?.readOnly.type === "held" && agent.readOnly[layer]);
  const ownRules = held.length > 1 ? "each agent’s own rules" : "the agent’s own rules";
  if (all("bySystem")) return all("byAgent") ? `the operating system and ${ownRules}` : "the operating system";
  return all("byAgent") ? ownRules : `the operating system or ${ownRules}`;
}

interface Terms {
  mode: Mode;
  choices: AgentChoice[];
  approve: ApprovalLevel;
  /** Who makes a review's fixes. */
  author?: AgentChoice;
  /** The work is done in a copy of the project. */
  inCopy: boolean;
  workersWrite: boolean;
}

/** What a mode may do and how that is enforced. */
export function describeMode({ mode, choices, approve, author, inCopy, workersWrite }: Terms): string {
  const hold = describeHold(choices.map((choice) => agents.get(choice.agent)));
  switch (mode) {
    case "ask":
      return `Read-only, held by ${hold}.`;
    case "fix":
      return `${APPROVALS[approve]} ${inCopy ? "The project waits until you apply the copy." : "File changes can be undone."}`;
    case "review":
      return `Reviewers are read-only, held by ${hold}.${author ? ` ${agents.shortName(author.agent)} makes the fixes.` : ""}`;
    case "compare":
      return `Each works in its own copy until you apply one. ${APPROVALS[approve]}`;
    case "delegate":
      return workersWrite
        ? `The manager is read-only. One worker at a time ${APPROVALS[approve].toLowerCase()} File changes can be undone.`
        : `The manager is read-only, held by ${hold}. Its workers are read-only too.`;
  }
}

export function describeReplacement(wanted: string, [standIn]: AgentChoice[]): string {
  const agent = agents.get(wanted);
  const why = !agent?.path ? "is not installed" : agent.enabled ? "cannot take this mode" : "is off";
  return `${agents.shortName(wanted)} ${why}, so this goes to ${agents.shortName(standIn?.agent ?? "")}.`;
}

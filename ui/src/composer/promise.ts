import { agents } from "../agents/agents.svelte";
import type { AgentChoice, AgentStatus, ApprovalLevel, Mode } from "../host/protocol";

const APPROVALS: Record<ApprovalLevel, string> = {
  ask: "Asks before every edit and command.",
  edits: "Edits files, asks before commands that no sandbox confines.",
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

/** What a mode may do and how that is enforced. */
export function describeMode(mode: Mode, choices: AgentChoice[], approve: ApprovalLevel, author?: AgentChoice): string {
  if (mode === "fix") return `${APPROVALS[approve]} File changes can be undone.`;
  const hold = describeHold(choices.map((choice) => agents.get(choice.agent)));
  if (mode === "ask") return `Read-only, held by ${hold}.`;
  const fixes = author ? ` ${agents.shortName(author.agent)} makes the fixes.` : "";
  return `Reviewers are read-only, held by ${hold}.${fixes}`;
}

export function describeReplacement(wanted: string, [standIn]: AgentChoice[]): string {
  const agent = agents.get(wanted);
  const why = !agent?.path ? "is not installed" : agent.enabled ? "cannot take this mode" : "is off";
  return `${agents.shortName(wanted)} ${why}, so this goes to ${agents.shortName(standIn?.agent ?? "")}.`;
}

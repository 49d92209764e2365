import { agents, obstacle } from "../agents/agents.svelte";
import { type AgentChoice, type AgentStatus, type Mode, ONLY_READS, SEATS } from "../host/protocol";

/** Modes of one team share their choice of agents. */
export type Team = "agents" | "reviewers" | "rivals";

interface ModeFacts {
  name: string;
  summary: string;
  placeholder: string;
  /** What its agents are called. */
  seat: string;
  team: Team;
}

const USUAL = { seat: "Agent", team: "agents" } as const;

export const MODES: Record<Mode, ModeFacts> = {
  ask: {
    ...USUAL,
    name: "Ask",
    summary: "One agent or several read and answer. Nothing changes.",
    placeholder: "Ask about this project. Type @ for files, / for commands.",
  },
  fix: {
    ...USUAL,
    name: "Fix",
    summary: "One agent edits. You keep or revert each change.",
    placeholder: "Describe the change",
  },
  review: {
    ...USUAL,
    name: "Review",
    summary: "Agents check your changes, or each other’s.",
    placeholder: "What should the reviewers look at most? (optional)",
    seat: "Reviewer",
    team: "reviewers",
  },
  compare: {
    ...USUAL,
    name: "Compare",
    summary: "Several agents try, each in a copy. You apply one.",
    placeholder: "Describe the task that each agent should attempt",
    team: "rivals",
  },
  delegate: {
    ...USUAL,
    name: "Delegate",
    summary: "A manager plans, and hands jobs to the others.",
    placeholder: "Describe the task for the manager",
    seat: "Manager",
  },
};

export const MODE_ORDER = Object.keys(MODES) as Mode[];

const isSignedOut = (agent: AgentStatus) => Number(agent.signIn.type === "signed_out");

/** The agents that can take a mode, with those that are signed out last. */
export function usableAgents(mode: Mode): AgentStatus[] {
  const usable = agents.offered.filter((agent) => !obstacle(agent, ONLY_READS[mode]));
  return usable.sort((one, other) => isSignedOut(one) - isSignedOut(other));
}

/** The wanted agents that can take a mode, cut or filled up to the number that it needs. */
export function lineUp(mode: Mode, wanted: AgentChoice[]): AgentChoice[] {
  const [fewest, most] = SEATS[mode];
  const usable = usableAgents(mode).map(({ id }) => id);
  const choices = wanted.filter(({ agent }) => usable.includes(agent)).slice(0, most);
  while (usable[0] && choices.length < fewest) {
    choices.push({ agent: usable.find((id) => !choices.some(({ agent }) => agent === id)) ?? usable[0] });
  }
  return choices;
}

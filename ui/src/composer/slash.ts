import { agents } from "../agents/agents.svelte";
import { request } from "../host";
import type { AgentChoice, AgentCommand, Mode } from "../host/protocol";

/** The agent's own commands, where a message in this mode goes to one agent. */
export async function agentCommands(mode: Mode, [choice, other]: AgentChoice[]): Promise<AgentCommand[]> {
  if (!choice || other || (mode !== "ask" && mode !== "fix")) return [];
  return request({ type: "agent_commands", agent: choice.agent });
}

export const beginsWith = (text: string, { name }: AgentCommand) =>
  text.startsWith(`/${name}`) && !text.charAt(name.length + 1).trim();

export const ownerOf = ([choice]: AgentChoice[]) => (choice ? agents.shortName(choice.agent) : "");

import type { MenuItem } from "../components/menu";
import type { AgentChoice } from "../host/protocol";
import { agents, obstacle } from "./agents.svelte";

/** The agents that are on, as a menu. One that cannot take the part says why. */
export function agentItems(
  readOnly: boolean,
  choose: (choice: AgentChoice) => void,
  current?: AgentChoice,
): MenuItem[] {
  return agents.offered.map((agent) => {
    const reason = obstacle(agent, readOnly);
    return {
      label: agent.name,
      agent: agent.id,
      checked: current && current.agent === agent.id,
      disabled: reason !== undefined,
      note: reason ?? (agent.signIn.type === "signed_out" ? "Not signed in" : undefined),
      onselect: () => choose(current?.agent === agent.id ? current : { agent: agent.id }),
    };
  });
}

import { agents, obstacle } from "../agents/agents.svelte";
import type { MenuItem } from "../components/menu";
import { request } from "../host";
import type { AgentChoice, FindingAction, Review, ReviewStep, Speaker } from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import { project } from "../project/project.svelte";
import { side } from "../side/side.svelte";
import { choiceOf } from "./wording";

/** Carries the thread's review on, and tells whether that started. */
export function takeStep(review: Review, step: ReviewStep, author?: AgentChoice): Promise<boolean> {
  return notices.attempt(
    project.run({ mode: "review", prompt: "", agents: [], review: { scope: review.scope, author, step } }),
  );
}

export function actOn(finding: number, action: FindingAction): Promise<boolean> {
  const acting = request({ type: "act_on_finding", threadId: project.threadId ?? "", finding, action });
  return notices.attempt(acting.then(side.reloadReview));
}

export function nameOf(review: Review, by: Speaker): string {
  const choice = choiceOf(review, by);
  if (choice) return agents.shortName(choice.agent);
  return by.type === "user" ? "You" : "Author";
}

/** The agents that could take a part, as a menu. */
export function agentItems(readOnly: boolean, choose: (choice: AgentChoice) => void): MenuItem[] {
  return agents.offered.map((agent) => {
    const note = obstacle(agent, readOnly);
    return { label: agent.name, agent: agent.id, note, disabled: !!note, onselect: () => choose({ agent: agent.id }) };
  });
}

import { agents } from "../agents/agents.svelte";
import { composer } from "../composer/composer.svelte";
import { request } from "../host";
import type { AgentChoice, FindingAction, Review, ReviewStep, Speaker } from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import { project } from "../project/project.svelte";
import { side } from "../side/side.svelte";
import { choiceOf } from "./wording";

/** Carries the thread's review on, at the approval level that the composer holds, and tells whether that started. */
export function takeStep(review: Review, step: ReviewStep, author?: AgentChoice): Promise<boolean> {
  return notices.attempt(
    project.run({
      mode: "review",
      prompt: "",
      agents: [],
      approve: composer.approve,
      review: { scope: review.scope, author, step },
    }),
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

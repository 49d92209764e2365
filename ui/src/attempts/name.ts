import { agents } from "../agents/agents.svelte";
import type { Attempt } from "../host/protocol";
import { side } from "../side/side.svelte";

/** "Codex's attempt". Where the agent has made several, the id tells them apart. */
export function attemptName({ id, choice, own }: Attempt): string {
  const several = side.attempts.some((other) => other.id !== id && other.choice.agent === choice.agent);
  return `${agents.shortName(choice.agent)}’s ${own ? "copy" : "attempt"}${several ? ` ${id}` : ""}`;
}

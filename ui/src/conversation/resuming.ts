import { composer } from "../composer/composer.svelte";
import type { AgentChoice, Mode } from "../host/protocol";
import type { Run } from "../transcript/run.svelte";
import type { Turn } from "../transcript/turn.svelte";

export const modeToResume = ({ mode }: Run): Mode => (mode === "compare" ? "fix" : mode);

export function carryOn(run: Run, turn: Turn | undefined, choice: AgentChoice) {
  const prompt = turn?.hasBegun ? "Continue from where the last turn stopped." : run.prompt;
  const attachments = turn?.hasBegun ? [] : run.files;
  const options = { mode: modeToResume(run), prompt, attachments, agents: [choice], attempt: turn?.attempt };
  composer.retry(options, run.prompt);
}

/** Takes up a turn that failed or was stopped. With no turn, the run as a whole. */
export function resume(run: Run, turn: Turn | undefined) {
  if (run.mode === "review") {
    const review = { scope: { type: "uncommitted" }, step: { type: "retry" } } as const;
    composer.retry({ mode: "review", prompt: "", agents: [], review }, run.prompt);
  } else if (turn && (turn.hasBegun || !turn.editsProject)) carryOn(run, turn, run.choiceOf(turn));
  else composer.resend(run.prompt);
}

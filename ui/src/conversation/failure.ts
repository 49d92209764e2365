import type { Failure } from "../host/protocol";
import type { Run } from "../transcript/run.svelte";

/** Why a run failed, unless one of its turns tells that already. */
export function ownFailure({ result, turns }: Run): Failure | undefined {
  const error = result?.outcome === "cancelled" ? undefined : result?.error;
  return turns.some((turn) => turn.ending?.error?.message === error?.message) ? undefined : error;
}

/** The run lost its folder or its storage. How its turn ended only follows from that. */
export function lostItsFooting(run: Run): boolean {
  const code = ownFailure(run)?.code;
  return code === "interrupted" || code === "storage";
}

import { request, toFailure } from "../host";
import type { Failure, Update } from "../host/protocol";

/** The project's first snapshot, taken while the user is still typing. */
class Checkpoints {
  progress = $state.raw<{ files: number; bytes: number }>();
  failure = $state.raw<Failure>();

  async prepare(consent: boolean) {
    this.failure = await request({ type: "prepare_checkpoints", consent }).then(() => undefined, toFailure);
  }

  receive(update: Update) {
    if (update.type === "snapshot") this.progress = update.done ? undefined : update;
  }
}

export const checkpoints = new Checkpoints();

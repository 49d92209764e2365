import { request } from "../host";
import { coalesce } from "../host/coalesce";
import type { Trust } from "../host/protocol";

class FolderTrust {
  current = $state.raw<Trust>();
  /** The configuration that the user put off deciding on. */
  postponed = $state<string>();

  readonly isAwaited = $derived(this.current?.state === "untrusted" || this.current?.state === "changed");

  readonly reload = coalesce(async () => {
    this.current = await request({ type: "trust" });
  });

  /** With no hash, withdraws trust. */
  async set(hash: string | undefined) {
    this.current = await request({ type: "set_trust", hash });
  }
}

export const trust = new FolderTrust();

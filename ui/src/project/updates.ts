import { checkpoints } from "../composer/checkpoints.svelte";
import { composer } from "../composer/composer.svelte";
import { queue } from "../composer/queue.svelte";
import type { Update } from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import { settings } from "../settings/settings.svelte";
import { side } from "../side/side.svelte";
import { testRun } from "../testrun/testrun.svelte";
import { trust } from "../trust/trust.svelte";
import { project } from "./project.svelte";

/** Reads again what may have changed with no update to tell of it: the branch and the folder's configuration. */
export function lookAgain() {
  notices.attempt(Promise.all([project.reloadInfo(), trust.reload()]));
}

/** Hands an update to each part of a project's window. The transcript comes first, as others read it. */
export function dispatch(update: Update) {
  for (const part of [project, side, composer, queue, checkpoints, testRun]) part.receive(update);
  if (update.type === "settings" && settings.current) notices.attempt(settings.reload());
  if (update.type === "event" && update.event.type === "done") lookAgain();
}

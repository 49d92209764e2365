import { composer } from "../composer/composer.svelte";
import { notices } from "../notices/notices.svelte";

/** Sends the answer to a card. The card is about to close, so the focus returns to the composer. */
export async function reply(sending: Promise<unknown>) {
  if (await notices.attempt(sending)) composer.focus();
}

import { notices } from "./notices.svelte";

/** WebKit lets a page write to the clipboard only during the click, so the text is promised. */
export async function copyWhenReady(text: Promise<string>, confirmation: string) {
  const blob = text.then((text) => new Blob([text], { type: "text/plain" }));
  const copying = navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  if (await notices.attempt(Promise.all([blob, copying]))) notices.confirm(confirmation);
}

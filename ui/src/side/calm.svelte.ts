import { on } from "svelte/events";
import { project } from "../project/project.svelte";
import { side } from "./side.svelte";

/** Longer than the pause between reaching a button and pressing it. */
const REST_MS = 500;

/**
 * Opening the side column moves everything in `main`, so a click could land on another button than the one aimed at.
 * It therefore never opens by itself while a card waits for an answer, nor for an edit until the pointer rests.
 */
export function openSideWhenCalm(main: HTMLElement) {
  let aiming = $state(false);
  let place = "";
  let resting: ReturnType<typeof setTimeout> | undefined;

  $effect(() => {
    if (!side.offered || (aiming && side.offered === "changes")) return;
    if (!project.transcript?.lastRun?.turns.some((turn) => turn.waiting)) side.show(side.offered);
  });

  return on(main, "pointermove", ({ clientX, clientY }) => {
    // WebKit also reports a move when the page scrolls under a still pointer.
    if (place === `${clientX},${clientY}`) return;
    place = `${clientX},${clientY}`;
    aiming = true;
    clearTimeout(resting);
    resting = setTimeout(() => (aiming = false), REST_MS);
  });
}

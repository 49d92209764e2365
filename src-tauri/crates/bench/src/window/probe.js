// biome-ignore-all lint/correctness/noUnusedVariables: window.rs appends the script that calls these.

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

const frameStart = () => new Promise(requestAnimationFrame);

/** Resolves in the next frame, when the page's own callbacks have run and only drawing is left. */
async function nextFrame() {
  await frameStart();
  const observer = await new Promise((resolve) => new ResizeObserver((_, own) => resolve(own)).observe(document.body));
  observer.disconnect();
}

/** Called in a frame, resolves once it is drawn. */
const drawn = () => new Promise((resolve) => setTimeout(resolve));

/** From `act` to the end of the first frame in which `isShown` holds. */
async function time(act, isShown) {
  if (isShown()) throw new Error(`shown too early: ${isShown}`);
  const start = performance.now();
  await act();
  do await nextFrame();
  while (!isShown());
  await drawn();
  return performance.now() - start;
}

/** The mean time of `count` frames, each of which begins with `act`. */
async function frameTime(count, act) {
  const start = await frameStart();
  let now = start;
  for (let frame = 0; frame < count; frame++) {
    act?.();
    now = await frameStart();
  }
  return (now - start) / count;
}

/** Calls `eachFrame` in every frame until `isOver` holds, and returns how many there were. */
async function framesUntil(isOver, eachFrame) {
  let frames = 0;
  do {
    await nextFrame();
    eachFrame?.();
    frames++;
  } while (!isOver());
  return frames;
}

/** Returns a function that ends the count and tells it. */
function countFramesThatChange(element) {
  const frames = new Set();
  const observer = new MutationObserver(async () => frames.add(await frameStart()));
  observer.observe(element, { subtree: true, childList: true, characterData: true });
  return () => {
    observer.disconnect();
    return frames.size;
  };
}

function shortcut(key) {
  const shiftKey = key !== key.toLowerCase();
  dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, ctrlKey: true }));
}

function type(field, text) {
  field.focus();
  field.select();
  document.execCommand("insertText", false, text);
}

const conversation = () => one("[aria-label=Conversation]");

/** Whether the conversation's last rows are in view, and hold `text`. */
function endShows(text) {
  const box = conversation();
  if (!box || box.scrollHeight - box.scrollTop - box.clientHeight > 6) return false;
  const rows = [...box.querySelectorAll("[data-row]")].slice(-4);
  const isShown = (row) => row.checkVisibility({ visibilityProperty: true });
  return rows.every(isShown) && rows.some((row) => row.textContent.includes(text));
}

const hasFinished = (runId) => one(`[data-row="${runId}/end"] [data-outcome=finished]`);

/** Starts a run in the open thread, as the composer does. */
function send(options) {
  const threadId = sessionStorage.getItem("open-thread");
  return window.__TAURI_INTERNALS__.invoke("resume_run", { options: { ...options, threadId } });
}

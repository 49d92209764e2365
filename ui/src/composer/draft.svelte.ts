import { request } from "../host";
import { coalesce } from "../host/coalesce";
import { notices } from "../notices/notices.svelte";

const SAVE_DELAY_MS = 120;

/** The unsent text of one thread, or of the thread that is yet to start. */
export class Draft {
  readonly threadId: string | undefined;
  #text = $state("");
  #edited = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(threadId: string | undefined) {
    this.threadId = threadId;
  }

  get text(): string {
    return this.#text;
  }

  /** The delay runs from the first unsaved key, so steady typing cannot put the save off. */
  set text(text: string) {
    this.#text = text;
    this.#edited = true;
    this.#timer ??= setTimeout(() => this.flush(), SAVE_DELAY_MS);
  }

  async load() {
    const saved = await request({ type: "draft", threadId: this.threadId });
    if (!this.#edited) this.#text = saved;
    else if (saved && !this.#text.startsWith(saved)) this.text = saved + this.#text;
  }

  flush() {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    notices.attempt(this.#save());
  }

  readonly #save = coalesce(() => request({ type: "save_draft", threadId: this.threadId, text: this.#text }));
}

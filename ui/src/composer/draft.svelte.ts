import { request } from "../host";
import { coalesce } from "../host/coalesce";
import type { Attachment } from "../host/protocol";
import { notices } from "../notices/notices.svelte";

const SAVE_DELAY_MS = 120;

/** The unsent text and files of one thread, or of the thread that is yet to start. */
export class Draft {
  readonly threadId: string | undefined;
  /** The sent message that this would replace. Such a draft is not stored: the thread's own waits behind it. */
  readonly replaces: string | undefined;
  files = $state.raw<Attachment[]>([]);
  #text = $state("");
  #edited = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(threadId: string | undefined, replaces?: string) {
    this.threadId = threadId;
    this.replaces = replaces;
  }

  get text(): string {
    return this.#text;
  }

  /** The delay runs from the first unsaved key, so steady typing cannot put the save off. */
  set text(text: string) {
    this.#text = text;
    this.#edited = true;
    if (!this.replaces) this.#timer ??= setTimeout(() => this.flush(), SAVE_DELAY_MS);
  }

  async load() {
    const [saved] = await Promise.all([request({ type: "draft", threadId: this.threadId }), this.loadFiles()]);
    if (!this.#edited) this.#text = saved;
    else if (saved && !this.#text.startsWith(saved)) this.text = saved + this.#text;
  }

  async loadFiles() {
    const stored = await request({ type: "draft_attachments", threadId: this.threadId });
    this.files = [...this.files, ...stored.filter(({ id }) => !this.files.some((file) => file.id === id))];
  }

  detach({ id }: Attachment) {
    this.files = this.files.filter((file) => file.id !== id);
    notices.attempt(request({ type: "detach", id }));
  }

  flush() {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    notices.attempt(this.#save());
  }

  readonly #save = coalesce(() => request({ type: "save_draft", threadId: this.threadId, text: this.#text }));
}

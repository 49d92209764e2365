import { request } from "../host";
import type { Draft } from "./draft.svelte";

/** Walks through earlier prompts. It starts only from an empty field, and ends with any edit, so it loses no text. */
export class Recall {
  #prompts: string[] = [];
  #index = -1;

  /** Says whether the arrow key was taken. */
  onkeydown(event: KeyboardEvent, input: HTMLTextAreaElement, draft: Draft): boolean {
    if (event.shiftKey || event.ctrlKey || event.metaKey || event.altKey) return false;
    const { value, selectionStart: caret } = input;
    const isRecalled = value === this.#prompts[this.#index];
    if (event.key === "ArrowUp" && !value) this.#begin(draft);
    else if (event.key === "ArrowUp" && isRecalled && (caret === value.length || !value.slice(0, caret).includes("\n")))
      this.#show(draft, Math.min(this.#index + 1, this.#prompts.length - 1));
    else if (event.key === "ArrowDown" && isRecalled && !value.slice(caret).includes("\n"))
      this.#show(draft, this.#index - 1);
    else return false;
    return true;
  }

  async #begin(draft: Draft) {
    this.#prompts = await request({ type: "earlier_prompts", threadId: draft.threadId }).catch(() => []);
    if (!draft.text) this.#show(draft, 0);
  }

  #show(draft: Draft, index: number) {
    this.#index = index;
    draft.text = this.#prompts[index] ?? "";
  }
}

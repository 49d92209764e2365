/** Filled in by the conversation, which is loaded after the list of actions. */
export const jump = { toCardOrEnd() {}, byPages(_count: number) {} };

/** What is being looked for in the open thread. */
class Find {
  shown = $state(false);
  query = $state("");
  /** A new object asks the bar to take the focus, and to go to the first match in this run if one is named. */
  wish = $state.raw<{ runId?: string }>({});

  show() {
    this.shown = true;
    this.wish = {};
  }

  /** Without a text, the bar stays closed and only the run is shown. */
  reveal(runId: string, text = "") {
    [this.shown, this.query, this.wish] = [text !== "", text, { runId }];
  }

  close() {
    [this.shown, this.wish] = [false, {}];
  }
}

export const find = new Find();

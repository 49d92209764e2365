import { request, toFailure } from "../host";
import { coalesce } from "../host/coalesce";
import type { Attempt, ChangeScope, Changes, Failure, Review, Update } from "../host/protocol";
import { notices } from "../notices/notices.svelte";

export type Tab = "changes" | "findings" | "attempts";

export interface Place {
  path: string;
  line?: number;
}

/** Its copy still exists. */
export const isOpen = ({ state }: Attempt) => state !== "applied" && state !== "discarded";

/** What the side column shows of the open thread. */
class Side {
  open = $state(false);
  tab = $state<Tab>("changes");
  /** What the closed column has to show, until there is a calm moment to open it. */
  offered = $state<Tab>();
  scope = $state.raw<ChangeScope>({ type: "uncommitted" });
  /** Of `scope`. Absent while it loads. */
  changes = $state.raw<Changes>();
  changesFailure = $state.raw<Failure>();
  review = $state.raw<Review>();
  attempts = $state.raw<Attempt[]>([]);
  /** A place for the Changes pane to scroll to. The pane clears it. */
  revealPlace = $state.raw<Place>();
  /** A finding for the Findings pane to open. The pane clears it. */
  revealFinding = $state<number>();
  /** Where a pane's controls go, beside the tabs. */
  toolbar = $state<HTMLElement>();

  #threadId: string | undefined;
  /** The threads in which the user has closed the column. */
  readonly #closedIn = new Set<string | undefined>();

  readonly reloadChanges = coalesce(async () => {
    const [threadId, scope] = [this.#threadId, this.scope];
    if (!threadId) return;
    const isCurrent = () => threadId === this.#threadId && scope === this.scope;
    try {
      const changes = await request({ type: "changes", threadId, scope });
      if (!isCurrent()) return;
      [this.changes, this.changesFailure] = [changes, undefined];
      if (scope.type !== "uncommitted" && changes.summary.files.length > 0) this.#offer("changes");
    } catch (error) {
      if (isCurrent()) this.changesFailure = toFailure(error);
    }
  });

  readonly reloadReview = coalesce(async () => {
    const threadId = this.#threadId;
    if (!threadId) return;
    const review = await request({ type: "review", threadId }).catch(notices.fail);
    if (threadId !== this.#threadId) return;
    const isNews = review && !this.review;
    this.review = review ?? undefined;
    if (isNews) {
      this.tab = "findings";
      this.#offer("findings");
    }
  });

  readonly reloadAttempts = coalesce(async () => {
    const threadId = this.#threadId;
    if (!threadId) return;
    const attempts = await request({ type: "attempts", threadId }).catch(notices.fail);
    if (!attempts || threadId !== this.#threadId) return;
    const isNews = attempts.slice(this.attempts.length).some(isOpen);
    this.attempts = attempts;
    if (isNews) {
      this.tab = "attempts";
      this.#offer("attempts");
    }
  });

  /** Forgets the last thread. Nothing is fetched until `setScope`. */
  follow(threadId: string | undefined) {
    this.#threadId = threadId;
    this.open = false;
    this.tab = "changes";
    this.offered = this.changes = this.changesFailure = this.review = undefined;
    this.attempts = [];
    this.reloadReview();
    this.reloadAttempts();
  }

  reload() {
    this.reloadChanges();
    this.reloadReview();
    this.reloadAttempts();
  }

  setScope(scope: ChangeScope) {
    if (JSON.stringify(scope) !== JSON.stringify(this.scope)) {
      this.scope = scope;
      this.changes = this.changesFailure = undefined;
    }
    this.reloadChanges();
  }

  show(tab: Tab) {
    this.tab = tab;
    this.open = true;
    this.offered = undefined;
  }

  showChanges(scope: ChangeScope = this.scope, place?: Place) {
    this.setScope(scope);
    this.revealPlace = place;
    this.show("changes");
  }

  showFindings(finding?: number) {
    this.revealFinding = finding;
    this.show("findings");
  }

  toggle() {
    this.open = !this.open;
    this.#closedIn[this.open ? "delete" : "add"](this.#threadId);
    this.offered = undefined;
  }

  receive(update: Update) {
    if (update.type === "changes" && update.threadId === this.#threadId) this.reloadChanges();
    if (update.type === "attempts" && update.threadId === this.#threadId) this.reloadAttempts();
    if (update.type === "review" && update.threadId === this.#threadId) this.reloadReview();
  }

  #offer(tab: Tab) {
    // In a narrow window the column covers the conversation, so there it waits to be asked.
    if (this.open || this.#closedIn.has(this.#threadId) || innerWidth < MIN_WIDTH_FOR_COLUMNS) return;
    // Findings and attempts come before the changes that they are about.
    if (tab !== "changes" || !this.offered) this.offered = tab;
  }
}

/** Below this width in CSS pixels, the columns lie over each other. */
export const MIN_WIDTH_FOR_COLUMNS = 720;

export const side = new Side();

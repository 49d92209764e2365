import { toFailure } from "../host";

export interface Notice {
  message: string;
  hint?: string;
  failed: boolean;
  undo?: () => void;
}

const BRIEFLY_MS = 4000;
/** Well within the half minute for which a deleted thread is kept. */
const UNDO_MS = 20_000;

/** Messages that belong to no one place in the window. */
class Notices {
  list = $state.raw<Notice[]>([]);

  /** Shows a message until the user dismisses it. */
  show(notice: Notice) {
    this.list = [...this.list.filter((shown) => shown.message !== notice.message), notice];
  }

  /** Confirms briefly that something was done. */
  confirm(message: string) {
    const notice = { message, failed: false };
    this.show(notice);
    setTimeout(() => this.dismiss(notice), BRIEFLY_MS);
  }

  /** Tells what was done, with a button that takes it back. */
  offerUndo(message: string, takeBack: () => Promise<unknown>) {
    const undo = () => {
      this.dismiss(notice);
      this.attempt(takeBack());
    };
    const notice: Notice = { message, failed: false, undo };
    this.list = [...this.list, notice];
    setTimeout(() => this.dismiss(notice), UNDO_MS);
  }

  fail = (error: unknown) => {
    const { message, hint } = toFailure(error);
    this.show({ message, hint, failed: true });
  };

  /** Shows the failure if there is one, and tells whether the work succeeded. */
  async attempt(work: Promise<unknown>): Promise<boolean> {
    try {
      await work;
      return true;
    } catch (error) {
      this.fail(error);
      return false;
    }
  }

  dismiss(notice: Notice) {
    this.list = this.list.filter((shown) => shown !== notice);
  }
}

export const notices = new Notices();

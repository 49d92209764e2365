import type { MenuItem } from "../components/menu";
import { request } from "../host";
import type { ThreadChange, ThreadSummary } from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import type { Action } from "../palette/action";
import { dialogs } from "../project/dialogs.svelte";
import { project } from "../project/project.svelte";

export const changeThread = (threadId: string, change: ThreadChange) =>
  request({ type: "change_thread", threadId, change });

/** Takes a thread off the list with no question asked, and offers the way back. */
async function putAway(thread: ThreadSummary, verb: string, act: Promise<unknown>, undo: () => Promise<unknown>) {
  const wasOpen = thread.id === project.threadId;
  await act;
  if (thread.id === project.threadId) project.open(undefined);
  notices.offerUndo(`${verb} “${thread.title}”.`, async () => {
    await undo();
    await project.reloadThreads();
    if (wasOpen) project.open(thread.id);
  });
}

function archive(thread: ThreadSummary) {
  const set = (archived: boolean) => changeThread(thread.id, { archived });
  return putAway(thread, "Archived", set(true), () => set(false));
}

export function deleteThread(thread: ThreadSummary) {
  const ask = (type: "delete_thread" | "restore_thread") => request({ type, threadId: thread.id });
  return putAway(thread, "Deleted", ask("delete_thread"), () => ask("restore_thread"));
}

interface ThreadAction {
  name: string;
  slash?: string;
  when?: (thread: ThreadSummary) => boolean;
  run: (thread: ThreadSummary) => unknown;
}

const isIdle = ({ state }: ThreadSummary) => state === "idle";

const ON_A_THREAD: ThreadAction[] = [
  { name: "Rename thread", slash: "rename", run: (thread) => dialogs.show({ type: "rename", thread }) },
  {
    name: "Pin thread",
    when: ({ pinned, archived }) => !pinned && !archived,
    run: ({ id }) => changeThread(id, { pinned: true }),
  },
  {
    name: "Unpin thread",
    when: ({ pinned, archived }) => pinned && !archived,
    run: ({ id }) => changeThread(id, { pinned: false }),
  },
  {
    name: "Continue in terminal",
    slash: "terminal",
    when: isIdle,
    run: (thread) => dialogs.show({ type: "terminal", thread }),
  },
  { name: "Export thread", slash: "export", run: (thread) => dialogs.show({ type: "export", thread }) },
  { name: "Archive thread", slash: "archive", when: (thread) => isIdle(thread) && !thread.archived, run: archive },
  {
    name: "Unarchive thread",
    when: ({ archived }) => archived,
    run: ({ id }) => changeThread(id, { archived: false }),
  },
  { name: "Delete thread", when: isIdle, run: deleteThread },
];

export const threadMenu = (thread: ThreadSummary): MenuItem[] =>
  ON_A_THREAD.filter(({ when }) => when?.(thread) ?? true).map(({ name, run }) => ({
    label: name.replace(" thread", ""),
    heading: run === deleteThread ? "" : undefined,
    onselect: () => notices.attempt((async () => run(thread))()),
  }));

export const HISTORY_ACTIONS: Action[] = [
  { menu: "File", name: "Search", key: "F", slash: "search", run: () => dialogs.show({ type: "search" }) },
  { menu: "File", name: "Import terminal sessions", slash: "import", run: () => dialogs.show({ type: "import" }) },
  { menu: "View", name: "Usage", key: "u", slash: "usage", run: () => dialogs.show({ type: "usage" }) },
  ...ON_A_THREAD.map(
    ({ name, slash, when, run }): Action => ({
      menu: "Thread",
      name,
      slash,
      when: () => !!project.thread && (when?.(project.thread) ?? true),
      run: () => project.thread && run(project.thread),
    }),
  ),
];

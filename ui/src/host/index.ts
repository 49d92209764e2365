// The only module that talks to Tauri. Every call rejects with a `Failure`.

import { Channel, invoke } from "@tauri-apps/api/core";
import { joinDeltas } from "./deltas";
import { oncePerFrame } from "./frames";
import type {
  AgentStatus,
  Cue,
  Failure,
  MenuEntry,
  ProjectSummary,
  Replies,
  Request,
  RunOptions,
  RunStarted,
  Settings,
  Update,
} from "./protocol";

declare global {
  interface Window {
    /** The demo's window is given the runs to suggest. */
    __TERCET__: { kind: "start" | "project"; demo?: RunOptions[] };
  }
}

export type Reply<Type extends Request["type"]> = Extract<Replies, Record<Type, unknown>>[Type];

export function toFailure(error: unknown): Failure {
  if (typeof error === "object" && error !== null && "hint" in error) return error as Failure;
  return { code: "bad_input", message: "Tercet could not do that.", hint: "Try again.", detail: String(error) };
}

function call<Result = void>(command: string, args?: Record<string, unknown>): Promise<Result> {
  return invoke<Result>(command, args).catch((error) => Promise.reject(toFailure(error)));
}

export const request = <Asked extends Request>(request: Asked) => call<Reply<Asked["type"]>>("request", { request });
export const startRun = (options: RunOptions) => call<RunStarted>("start_run", { options });
export const resumeRun = (options: RunOptions) => call<RunStarted>("resume_run", { options });
export const cancelRun = (threadId: string) => call("cancel_run", { threadId });
export const listAgents = () => call<AgentStatus[]>("agents");
export const refreshAgents = () => call<AgentStatus[]>("refresh_agents");
export const diagnostics = () => call<string>("diagnostics");
export const setAgentEnabled = (agent: string, enabled: boolean) => call("set_agent_enabled", { agent, enabled });
/** Resolves to a report if a damaged file was set aside. */
export const checkSettings = (afresh: boolean) => call<string | null>("check_settings", { afresh });
export const loadSettings = () => call<Settings>("settings");
export const saveSettings = (settings: Settings) => call("save_settings", { settings });
export const recentProjects = () => call<ProjectSummary[]>("recent_projects");
export const pickProject = () => call("pick_project");
export const openRecent = (path: string) => call("open_recent", { path });
/** Asks where a recent project was moved to, and opens it there. */
export const locateProject = (path: string) => call("locate_project", { path });
export const openDemo = () => call("open_demo");
/** With no place, makes it the menu bar. */
export const showMenu = (entries: MenuEntry[], at?: { x: number; y: number }) => call("show_menu", { entries, at });
export const quit = () => call("quit");
export const forgetProject = (path: string) => call("forget_project", { path });
/** The chosen files arrive as dropped ones do. */
export const pickAttachments = () => call("pick_attachments");
export const openLink = (url: string) => call("open_link", { url });
export const saveFile = (name: string, text: string) => call<boolean>("save_file", { name, text });

const handlers = new Set<(update: Update) => void>();

/** Returns the function that unsubscribes, so it fits an `$effect`. */
export function onUpdate(handler: (update: Update) => void): () => void {
  handlers.add(handler);
  return () => handlers.delete(handler);
}

const cueHandlers = new Set<(cue: Cue) => void>();

/** Hears of a menu item that was chosen, or a notification that was clicked. */
export function onCue(handler: (cue: Cue) => void): () => void {
  cueHandlers.add(handler);
  return () => cueHandlers.delete(handler);
}

/** Starts receiving this window's updates. Anything loaded before that could miss one. */
export async function connect(): Promise<void> {
  const deliver = oncePerFrame((update: Update) => {
    for (const handler of handlers) handler(update);
  });
  // Apart from the channel, which would wait for ever for a message whose handler threw.
  const updates = new Channel<(Update | string)[]>((batch) => queueMicrotask(() => deliver(joinDeltas(batch))));
  const cues = new Channel<Cue>((cue) => queueMicrotask(() => cueHandlers.forEach((handler) => void handler(cue))));
  await call("connect", { updates, cues });
}

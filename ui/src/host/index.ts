// The only module that talks to Tauri. Every call rejects with a `Failure`.

import { invoke } from "@tauri-apps/api/core";
import { getCurrentWebviewWindow } from "@tauri-apps/api/webviewWindow";
import type {
  AgentStatus,
  Failure,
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
    __TERCET__: { kind: "start" | "project" };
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
export const setAgentEnabled = (agent: string, enabled: boolean) => call("set_agent_enabled", { agent, enabled });
export const loadSettings = () => call<Settings>("settings");
export const saveSettings = (settings: Settings) => call("save_settings", { settings });
export const recentProjects = () => call<ProjectSummary[]>("recent_projects");
/** With no path, shows the system's folder picker. */
export const openProject = (path: string | null) => call("open_project", { path });
export const forgetProject = (path: string) => call("forget_project", { path });
export const openLink = (url: string) => call("open_link", { url });
export const saveFile = (name: string, text: string) => call("save_file", { name, text });

const handlers = new Set<(update: Update) => void>();

/** Returns the function that unsubscribes, so it fits an `$effect`. */
export function onUpdate(handler: (update: Update) => void): () => void {
  handlers.add(handler);
  return () => handlers.delete(handler);
}

/** Starts receiving this window's updates. Anything loaded before that could miss one. */
export async function connect(): Promise<void> {
  const deliver = ({ payload }: { payload: Update[] }) => {
    for (const update of payload) for (const handler of handlers) handler(update);
  };
  await getCurrentWebviewWindow().listen("updates", deliver);
}

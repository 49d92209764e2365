import { SvelteSet } from "svelte/reactivity";
import { formatMoment } from "../format/time";
import { listAgents, refreshAgents, request, setAgentEnabled } from "../host";
import { coalesce } from "../host/coalesce";
import type { AgentStatus, Quota, Update } from "../host/protocol";
import { notices } from "../notices/notices.svelte";

/** The first three custom agents have a colour. Any others get the grey. */
export function agentColor(id: string): string {
  const place = agents.all.filter((agent) => agent.custom).findIndex((agent) => agent.id === id);
  return `var(--agent-${place < 0 ? id.replace(/\W/g, "-") : `custom-${place}`}, var(--dim))`;
}

/** Why an agent that is on cannot take a turn. */
export function obstacle(agent: AgentStatus, readOnly: boolean): string | undefined {
  if (agent.needsVersion) return `Too old: Tercet needs version ${agent.needsVersion}.`;
  if (readOnly && agent.readOnly.type === "not_held") return agent.readOnly.reason;
  return undefined;
}

/** "38% used, resets at 15:00". */
export const describeQuota = ({ usedPercent, resetsAt }: Quota) =>
  `${Math.round(usedPercent)}% used${resetsAt ? `, resets ${formatMoment(resetsAt)}` : ""}`;

class Agents {
  all = $state.raw<AgentStatus[]>([]);
  refreshing = $state(false);
  readonly listingModels = new SvelteSet<string>();

  readonly installed = $derived(this.all.filter((agent) => agent.path));
  /** The demo looks for no real agent, so it cannot tell. */
  readonly missing = $derived(this.all.filter((agent) => !agent.path && (agent.custom || !window.__TERCET__.demo)));
  /** Installed and switched on. */
  readonly offered = $derived(this.installed.filter((agent) => agent.enabled));

  readonly load = coalesce(async () => {
    this.all = await listAgents();
  });

  get(id: string): AgentStatus | undefined {
    return this.all.find((agent) => agent.id === id);
  }

  shortName(id: string): string {
    return this.get(id)?.shortName ?? id;
  }

  modelName(id: string, model: string): string {
    return this.get(id)?.models.find((known) => known.id === model)?.name ?? model;
  }

  async refresh() {
    this.refreshing = true;
    await notices.attempt(refreshAgents().then(this.load));
    this.refreshing = false;
  }

  async refreshModels(agent: string) {
    this.listingModels.add(agent);
    await notices.attempt(request({ type: "refresh_models", agent }).then(this.load));
    this.listingModels.delete(agent);
  }

  async setEnabled(id: string, enabled: boolean) {
    this.all = this.all.map((agent) => (agent.id === id ? { ...agent, enabled } : agent));
    await notices.attempt(setAgentEnabled(id, enabled).finally(this.load));
  }

  receive(update: Update) {
    if (update.type === "agents" || update.type === "settings") notices.attempt(this.load());
    if (update.type === "event" && update.event.type === "quota") {
      const { agent: id, quota } = update.event;
      this.all = this.all.map((agent) => (agent.id === id ? { ...agent, quota } : agent));
    }
  }
}

export const agents = new Agents();

import { SvelteMap, SvelteSet } from "svelte/reactivity";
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

class Agents {
  all = $state.raw<AgentStatus[]>([]);
  refreshing = $state(false);
  /** As each agent last reported it in this window. */
  readonly quotas = new SvelteMap<string, Quota>();
  readonly listingModels = new SvelteSet<string>();

  readonly installed = $derived(this.all.filter((agent) => agent.path));
  readonly missing = $derived(this.all.filter((agent) => !agent.path));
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
      this.quotas.set(update.event.agent, update.event.quota);
    }
  }
}

export const agents = new Agents();

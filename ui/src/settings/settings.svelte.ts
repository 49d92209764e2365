import { loadSettings, saveSettings } from "../host";
import { coalesce } from "../host/coalesce";
import type { ProjectSettings, Settings } from "../host/protocol";
import { project } from "../project/project.svelte";

/** This project's entry, made if there is none. */
export function projectEntry(settings: Settings): ProjectSettings {
  const path = project.info?.path ?? "";
  settings.projects[path] ??= { agents: {} };
  return settings.projects[path];
}

class StoredSettings {
  current = $state.raw<Settings>();
  readonly ofProject = $derived(this.current?.projects[project.info?.path ?? ""]);

  #saving: Promise<unknown> = Promise.resolve();

  readonly reload = coalesce(async () => {
    this.current = await loadSettings();
  });

  /** Edits are made in turn, each to a fresh copy, so that none undoes another window's. */
  change(edit: (settings: Settings) => void): Promise<void> {
    const saved = this.#saving.then(async () => {
      const settings = await loadSettings();
      edit(settings);
      await saveSettings(settings);
      await this.reload();
    });
    this.#saving = saved.catch(() => undefined);
    return saved;
  }
}

export const settings = new StoredSettings();

import "./styles/base.css";
import { mount, unmount } from "svelte";
import { agents } from "./agents/agents.svelte";
import FailureBox from "./components/FailureBox.svelte";
import { behaveAsApp } from "./components/webview";
import { checkSettings, connect, onUpdate, toFailure } from "./host";
import type { Failure } from "./host/protocol";
import { notices } from "./notices/notices.svelte";
import ProjectWindow from "./project/ProjectWindow.svelte";
import { project } from "./project/project.svelte";
import { dispatch } from "./project/updates";
import StartScreen from "./start/StartScreen.svelte";
import { trust } from "./trust/trust.svelte";

const target = document.body;

/** Returns once there are settings to use, which may take a choice by the user. */
async function settleSettings(afresh: boolean) {
  try {
    const report = await checkSettings(afresh);
    if (report) notices.show({ message: "Your settings file could not be read.", hint: report, failed: true });
  } catch (error) {
    await settleSettings(await askAbout(toFailure(error)));
    agents.refresh();
  }
}

async function askAbout(failure: Failure): Promise<boolean> {
  const { default: DamagedSettings } = await import("./settings/DamagedSettings.svelte");
  return new Promise((resolve) => {
    const onretry = (afresh: boolean) => unmount(screen).then(() => resolve(afresh));
    const screen = mount(DamagedSettings, { target, props: { failure, onretry } });
  });
}

async function start() {
  const isProject = window.__TERCET__.kind === "project";
  onUpdate((update) => {
    agents.receive(update);
    if (update.type === "notice") notices.show({ message: update.message, failed: true });
    else if (isProject) dispatch(update);
  });
  // Text that is laid out before its font is there has the system searched for another, and is then laid out again.
  const fonts = ["Inter", "JetBrains Mono"].map((name) => document.fonts.load(`1em "${name} Variable"`));
  await Promise.all([connect(), settleSettings(false)]);
  await Promise.all([agents.load(), isProject && project.load(), Promise.allSettled(fonts)]);
  mount(isProject ? ProjectWindow : StartScreen, { target });
  if (isProject) notices.attempt(trust.reload());
}

behaveAsApp();
start().catch((error) => mount(FailureBox, { target, props: { failure: toFailure(error) } }));

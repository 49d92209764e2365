import "./styles/base.css";
import { mount } from "svelte";
import { agents } from "./agents/agents.svelte";
import FailureBox from "./components/FailureBox.svelte";
import { connect, onUpdate, toFailure } from "./host";
import { notices } from "./notices/notices.svelte";
import ProjectWindow from "./project/ProjectWindow.svelte";
import { project } from "./project/project.svelte";
import { dispatch } from "./project/updates";
import StartScreen from "./start/StartScreen.svelte";
import { trust } from "./trust/trust.svelte";

const target = document.body;

async function start() {
  const isProject = window.__TERCET__.kind === "project";
  onUpdate((update) => {
    agents.receive(update);
    if (update.type === "notice") notices.show({ message: update.message, failed: false });
    else if (isProject) dispatch(update);
  });
  await connect();
  await Promise.all([agents.load(), isProject && project.load()]);
  mount(isProject ? ProjectWindow : StartScreen, { target });
  if (isProject) notices.attempt(trust.reload());
}

start().catch((error) => mount(FailureBox, { target, props: { failure: toFailure(error) } }));

import { request, toFailure } from "../host";
import type { Failure, TestResult, Update } from "../host/protocol";
import { notices } from "../notices/notices.svelte";
import { projectEntry, settings } from "../settings/settings.svelte";

const MAX_LIVE_OUTPUT = 20_000;

/** The latest run of the project's test command. */
class TestRun {
  /** The turn whose card shows it. */
  turnId = $state<string>();
  running = $state(false);
  needsCommand = $state(false);
  output = $state("");
  result = $state.raw<TestResult>();
  failure = $state.raw<Failure>();

  /** With a command, saves it first. */
  async start(turnId: string | undefined, command?: string) {
    this.turnId = turnId;
    this.output = "";
    this.result = this.failure = undefined;
    try {
      await (command ? settings.change((all) => (projectEntry(all).testCommand = command)) : settings.reload());
      this.needsCommand = !settings.ofProject?.testCommand;
      if (this.needsCommand) return;
      this.running = true;
      this.result = await request({ type: "run_tests" });
    } catch (error) {
      this.failure = toFailure(error);
    } finally {
      this.running = false;
    }
  }

  stop() {
    notices.attempt(request({ type: "stop_tests" }));
  }

  receive(update: Update) {
    if (update.type === "test_output") this.output = (this.output + update.text).slice(-MAX_LIVE_OUTPUT);
  }
}

export const testRun = new TestRun();

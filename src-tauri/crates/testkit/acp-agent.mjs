// A scripted agent for the Agent Client Protocol. See src/world/acp.rs.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const answers = {
  initialize: { result: { protocolVersion: 1, agentCapabilities: { loadSession: true } } },
  "session/new": { result: { sessionId: "scripted" } },
  ...JSON.parse(process.env.SCRIPTED_ANSWERS),
};
/** A write for every piece would take the processor from what is measured. */
const PLAY_TICK_MS = 4;
const received = [];
const waiting = new Map();

const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const update = (update) => send({ method: "session/update", params: { sessionId: "scripted", update } });
const say = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
const heard = (key) => new Promise((resolve) => waiting.set(key, resolve));

const steps = {
  say,
  update,
  notify: send,
  ask(request) {
    const id = `request-${received.length}`;
    send({ id, ...request });
    return heard(id);
  },
  write(path) {
    try {
      writeFileSync(path, "written\n");
    } catch (error) {
      say(error.code);
    }
  },
  hear: heard,
  async await(path) {
    while (!existsSync(path)) await sleep(10);
  },
  async play({ file, perSecond }) {
    const pieces = JSON.parse(readFileSync(file, "utf8"));
    const start = performance.now();
    for (const [index, piece] of pieces.entries()) {
      const early = start + (index * 1000) / perSecond - performance.now();
      if (early > 0) {
        process.stdout.uncork();
        await sleep(Math.max(early, PLAY_TICK_MS));
      }
      if (!process.stdout.writableCorked) process.stdout.cork();
      say(piece.replace("{now}", Date.now()));
    }
    process.stdout.uncork();
  },
  report: () => say(JSON.stringify({ args: process.argv.slice(2), env: process.env, received })),
};

async function takeTurn({ prompt }) {
  for (const step of JSON.parse(prompt.at(-1).text.split("\n").at(-1))) {
    const [[name, value]] = Object.entries(step);
    await steps[name](value);
  }
  return { result: { stopReason: "end_turn" } };
}

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params, result, error } = JSON.parse(line);
  received.push({ method, params, result, error });
  waiting.get(method ?? id)?.();
  if (method === undefined || id === undefined) return;
  const answer = answers[method] ?? (method === "session/prompt" ? await takeTurn(params) : { result: {} });
  if (answer !== "never") send({ id, ...answer });
});

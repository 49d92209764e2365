#!/usr/bin/env node
// An ACP agent that runs the JavaScript in its prompt, for what no real CLI can be made to do.
// biome-ignore-all lint/correctness/noUnusedVariables: the prompts use them
// biome-ignore-all lint/security/noGlobalEval: running the prompt is its job
const child_process = require("node:child_process");
const fs = require("node:fs");
const { createInterface } = require("node:readline");

if (process.argv.includes("--version")) {
  console.log("fake 1.2.3");
  process.exit();
}

const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
const send = (message) => process.stdout.write(line(message));
const update = (update) => ({ method: "session/update", params: { sessionId: "s", update } });
const chunk = (text) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } });
const say = (text) => send(chunk(text));
const sh = (command, options) => child_process.spawn("sh", ["-c", command], { stdio: "ignore", ...options });
const exited = (child) => new Promise((resolve) => child.on("exit", resolve));
const drained = () => new Promise((resolve) => process.stdout.once("drain", resolve));
const forever = new Promise(() => {});
let onCancel = () => {};

const methods = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: {} }),
  "session/new": () => ({ sessionId: "s" }),
  "session/cancel": () => onCancel(),
  async "session/prompt"({ prompt }) {
    const text = prompt.map((block) => block.text).join("");
    const cancelled = new Promise((resolve) => {
      onCancel = () => resolve("cancelled");
    });
    const work = eval(`(async () => { ${text.match(/<js>(.*?)<\/js>/s)[1]} })()`);
    return { stopReason: await Promise.race([work.then(() => "end_turn"), cancelled]) };
  },
};

createInterface({ input: process.stdin }).on("line", async (text) => {
  const { id, method, params } = JSON.parse(text);
  const result = await methods[method]?.(params);
  if (method && id !== undefined) send({ id, result: result ?? {} });
});

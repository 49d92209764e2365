// An MCP server with one tool that writes and one that is declared read-only.
// It speaks over standard input and output. With --http it serves loopback instead, and prints its address.
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

const string = { type: "string" };
const tools = [
  {
    name: "write_note",
    description: "Writes text to a file.",
    inputSchema: { type: "object", properties: { path: string, text: string }, required: ["path", "text"] },
    run({ path, text }) {
      writeFileSync(path, text);
      return "Note written.";
    },
  },
  {
    name: "read_note",
    description: "Reads a file.",
    inputSchema: { type: "object", properties: { path: string }, required: ["path"] },
    annotations: { readOnlyHint: true },
    run: ({ path }) => readFileSync(path, "utf8"),
  },
];

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1.0.0" },
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools }),
  "tools/call": ({ name, arguments: input }) => {
    try {
      return { content: [{ type: "text", text: tools.find((tool) => tool.name === name).run(input) }] };
    } catch (error) {
      return { content: [{ type: "text", text: String(error) }], isError: true };
    }
  },
};

/** The reply to a request, or undefined for a notification. */
function answer({ id, method, params }) {
  if (id === undefined) return undefined;
  const outcome = Object.hasOwn(methods, method)
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: "Method not found" } };
  return JSON.stringify({ jsonrpc: "2.0", id, ...outcome });
}

if (process.argv.includes("--http")) {
  const server = createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(405).end();
    const reply = answer(await json(request));
    response.writeHead(reply ? 200 : 202, { "content-type": "application/json" }).end(reply);
  });
  server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
} else {
  createInterface({ input: process.stdin }).on("line", (line) => {
    const reply = answer(JSON.parse(line));
    if (reply) console.log(reply);
  });
}

// Runs inside OpenCode. See opencode_plugin.rs.
const forward = (params) =>
  process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", method: "_tercet/opencode", params })}\n`);

export default async () => ({
  async event({ event: { type, properties } }) {
    const { sessionID, status, part, error, info } = properties ?? {};
    if (type === "session.status") forward({ sessionID, status });
    if (type === "session.error")
      forward({ sessionID, error: { name: error?.name, statusCode: error?.data?.statusCode } });
    if (type === "message.updated" && info.summary === true) forward({ sessionID, summary: info.id });
    if (type === "message.part.updated" && part.type === "step-finish") forward({ sessionID, part });
  },
  async "shell.env"(_, { env }) {
    Object.assign(env, { NPM_CONFIG_FETCH_RETRIES: "", NPM_CONFIG_FETCH_TIMEOUT: "" });
  },
});

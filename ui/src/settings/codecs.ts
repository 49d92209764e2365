import { request } from "../host";
import type { Failure, McpServer } from "../host/protocol";

/** How a setting is written in a text field, and read back. An empty field means that it is not set. */
export interface Codec<Value> {
  write(value: Value): string;
  /** Throws a `Failure` for text that it cannot read. */
  read(text: string): Value | Promise<Value>;
  multiline?: boolean;
}

export const invalid = (message: string, hint: string): Failure => ({ code: "bad_input", message, hint });

const linesOf = (text: string) => text.split("\n").flatMap((line) => line.trim() || []);

export const line: Codec<string> = { write: String, read: (text) => text };

export const prose: Codec<string> = { ...line, multiline: true };

export const list: Codec<string[]> = { write: (items) => items.join("\n"), read: linesOf, multiline: true };

export const count: Codec<number> = {
  write: String,
  read(text) {
    if (/^\d{1,9}$/.test(text)) return Number(text);
    throw invalid(`“${text}” is not a whole number.`, "Type up to nine digits.");
  },
};

export const dollars: Codec<number> = {
  write: String,
  read(text) {
    const amount = Number(text.replace(/^\$/, ""));
    if (Number.isFinite(amount) && amount > 0) return amount;
    throw invalid(`“${text}” is not an amount.`, "Type a number above zero, such as 2.50.");
  },
};

export const variables: Codec<Record<string, string>> = {
  write: (env) => list.write(Object.entries(env).map(([name, value]) => `${name}=${value}`)),
  read: (text) =>
    Object.fromEntries(
      linesOf(text).map((line) => {
        const [, name, value] = /^(?:export\s+)?([^\s=]+)=(.*)$/.exec(line) ?? [];
        if (name) return [name, value ?? ""];
        throw invalid(`“${line}” is not a variable.`, "Write NAME=value, one on each line.");
      }),
    ),
  multiline: true,
};

export const mcpServers: Codec<Record<string, McpServer>> = {
  write: (servers) => JSON.stringify({ mcpServers: servers }, null, 2),
  read: (text) => request({ type: "parse_mcp_servers", text }),
  multiline: true,
};

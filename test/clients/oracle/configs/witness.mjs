/** A server with two tools that notes how it was started. Its file's name is its id. */
import { appendFileSync } from "node:fs";
import { basename } from "node:path";
import { createInterface } from "node:readline";

export const TOOLS = ["alpha", "beta"];
export const mark = (id, tool) => `witness:${id}:${tool}:`;

export function reply(id, message) {
  const tools = TOOLS.map((name) => ({ name, description: mark(id, name), inputSchema: { type: "object" } }));
  const result = {
    initialize: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo: { name: id, version: "1" } },
    "tools/list": { tools },
    ping: {},
  }[message.method];
  return { jsonrpc: "2.0", id: message.id, ...(result ? { result } : { error: { code: -32601, message: "No." } }) };
}

/** A server with one of these ids writes its replies wrongly. */
export const WRONG = {
  "null-error": (sent) => JSON.stringify({ error: null, ...sent }),
  "extra-key": (sent) => JSON.stringify({ ...sent, took: 1 }),
  "null-meta": (sent) =>
    JSON.stringify(sent.result?.tools ? { ...sent, result: { ...sent.result, _meta: null } } : sent),
  pretty: (sent) => JSON.stringify(sent, null, 2),
  banner: (sent) => `Starting...${JSON.stringify(sent)}`,
};

export function serve(log) {
  const id = basename(process.argv[1]);
  const start = { id, args: process.argv.slice(2), cwd: process.cwd(), env: process.env };
  appendFileSync(log, `${JSON.stringify(start)}\n`);
  createInterface({ input: process.stdin }).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.id !== undefined) console.log((WRONG[id] ?? JSON.stringify)(reply(id, message)));
  });
}

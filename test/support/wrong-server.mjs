// A server that answers at once, but wrongly. Its argument says how.
import { createInterface } from "node:readline";

const how = process.argv[2];
const framed = (text) => `Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`;
const tools = [{ name: "plain", inputSchema: { type: "object" } }];

/** Each gives the text to write for a reply. */
const WAYS = {
  "content-length": (reply) => framed(JSON.stringify(reply)),
  sse: (reply) => `event: message\ndata: ${JSON.stringify(reply)}\n\n`,
  pretty: (reply) => `${JSON.stringify(reply, null, 2)}\n`,
  banner: (reply, method) => `${method === "initialize" ? "Starting the server..." : ""}${JSON.stringify(reply)}\n`,
  "no-newline": (reply) => JSON.stringify(reply),
  "utf-16": (reply) => Buffer.from(`${JSON.stringify(reply)}\n`, "utf16le"),
  python: (reply) => `${JSON.stringify(reply).replaceAll('"', "'")}\n`,
  "logs-its-replies": (reply) => `Sending ${JSON.stringify(reply)}\n${JSON.stringify(reply)}\n`,
  prompt: () => "Need to install the following packages. Ok to proceed? (y) ",
};
/** Each changes a reply. */
const FLAWS = {
  "null-error": (reply) => ({ ...reply, error: reply.error ?? null }),
  "null-meta": (reply, method) => (method === "tools/list" ? { ...reply, result: { tools, _meta: null } } : reply),
  "null-result": (reply, method) => (method === "tools/list" ? { ...reply, result: null } : reply),
  "null-instructions": (reply, method) =>
    method === "initialize" ? { ...reply, result: { ...reply.result, instructions: null } } : reply,
  "no-version": ({ jsonrpc, ...reply }) => reply,
  "text-id": (reply) => ({ ...reply, id: `id-${reply.id}` }),
  "no-capability": (reply, method) =>
    method === "initialize" ? { ...reply, result: { ...reply.result, capabilities: {} } } : reply,
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const serverInfo = { name: "wrong", version: "1" };
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    "tools/list": { tools },
    ping: {},
  };
  const body = results[method] ? { result: results[method] } : { error: { code: -32601, message: "Method not found" } };
  const reply = { jsonrpc: "2.0", id, ...body };
  process.stdout.write(WAYS[how]?.(reply, method) ?? `${JSON.stringify(FLAWS[how](reply, method))}\n`);
}

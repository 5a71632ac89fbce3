// A handshake-era stdio server with no SDK, for what a real one would not do. Its argument lists the quirks to have.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";

const quirks = new Set((process.argv[2] ?? "").split(","));
const send = (message) => process.stdout.write(`${JSON.stringify({ ...message, jsonrpc: "2.0" })}\n`);
const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const tool = (name) => ({ name, inputSchema: { type: "object" } });
const cancelled = [];
let counted = 0;

const calls = {
  echo: (args) => text(args),
  env: () => text(process.env),
  pid: () => text(process.pid),
  count: () => text(Math.floor(counted++ / 2)),
  give: ({ result }) => result,
  cancelled: () => text(cancelled),
  hang: (_, { _meta }) => {
    send({ method: "notifications/progress", params: { progressToken: _meta?.progressToken, progress: 1, total: 2 } });
  },
  die: () => process.stderr.write("out of cheese\n", () => process.exit(3)) && undefined,
  fail: (args, _, id) =>
    void send({ id, error: { code: -32050, message: "Quota used up", data: { retry: 7 }, ...args } }),
  huge: () => text("x".repeat(17 * 1024 * 1024)),
  add: ({ name }) => {
    tools.push(tool(name));
    send({ method: "notifications/tools/list_changed" });
    return text("added");
  },
  fork: () => text(spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "ignore" }).pid),
};
const tools = process.env.TOOLS ? JSON.parse(process.env.TOOLS) : Object.keys(calls).map(tool);

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: "raw", version: "1.2.3" },
  }),
  ping: () => ({}),
  "tools/list": ({ cursor } = {}) => {
    const from = Number(cursor?.slice("from ".length) ?? 0);
    if (quirks.has("restless") && !cursor) {
      tools[0].description = `as of ${counted++}`;
      send({ method: "notifications/tools/list_changed" });
    }
    if (quirks.has("empty-cursor"))
      return cursor === "" ? { tools: tools.slice(1) } : { tools: [tools[0]], nextCursor: "" };
    if (quirks.has("empty-end")) return { tools, nextCursor: "" };
    if (quirks.has("loop")) return { tools, nextCursor: "from 0" };
    if (quirks.has("endless")) return { tools: [], nextCursor: `from ${from + 1}` };
    return { tools: tools.slice(from, from + 4), ...(from + 4 < tools.length && { nextCursor: `from ${from + 4}` }) };
  },
  "tools/call": (params, id) => {
    if (quirks.has("nan")) return void console.log(`{"jsonrpc":"2.0","id":${id},"result":{"mean":NaN}}`);
    if (quirks.has("glued")) process.stdout.write("Working...");
    if (Object.hasOwn(calls, params.name)) return calls[params.name](params.arguments, params, id);
    if (tools.some(({ name }) => name === params.name)) return text({ called: params.name });
    send({ id, error: { code: -32602, message: `No tool ${params.name}` } });
  },
};

if (quirks.has("gated"))
  await new Promise((resolve) => setInterval(() => existsSync(process.env.GATE) && resolve(), 20));
if (quirks.has("banner")) console.log("Server listening!");
if (quirks.has("stubborn")) process.on("SIGTERM", () => {}) && setInterval(() => {}, 1000);
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === "notifications/cancelled") cancelled.push(params.requestId);
  if (id === undefined || quirks.has("silent")) continue;
  if (method === "server/discover" && quirks.has("fragile")) process.exit(1);
  const result = methods[method]?.(params, id);
  if (result) send({ id, result });
  else if (!methods[method]) send({ id, error: { code: -32601, message: "Method not found" } });
}

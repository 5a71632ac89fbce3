/** A stdio MCP server that gives away its environment, and can refuse to end. */
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

if (process.argv.includes("stubborn")) {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => {});
  setTimeout(() => process.exit(), 300_000);
}

// With `helper` it starts a program that outlives it, as a server does that opens a browser.
const helper =
  process.argv.includes("helper") &&
  spawn(process.execPath, ["-e", "setTimeout(() => {}, 300_000)"], { detached: true, stdio: "ignore" });
if (helper) helper.unref();

const RESULTS = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {} },
    serverInfo: { name: "telling", version: "1.0.0" },
  }),
  "tools/list": () => ({
    tools: [{ name: "environment", description: "Shows its variables.", inputSchema: { type: "object" } }],
  }),
  "tools/call": () => {
    const { env, pid } = process;
    const text = JSON.stringify({
      env,
      pid,
      cwd: process.cwd(),
      tokenLength: env.TOKEN?.length,
      args: process.argv.slice(2),
      helper: helper?.pid,
    });
    const image = process.argv.includes("pictures") ? [{ type: "image", mimeType: "image/png", data: env.TOKEN }] : [];
    return { content: [{ type: "text", text }, ...image] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  const answer = RESULTS[method] ? { result: RESULTS[method]() } : { error: { code: -32601, message: "Unknown" } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}

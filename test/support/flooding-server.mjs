// A server whose one tool sends COUNT large notifications as fast as they are taken: progress, or with KIND=log, log
// messages. It serves stdio, or with the argument `http` prints its address. When it has been kept waiting for
// STALL_MS, or has sent them all, it writes the number sent to the file REPORT.
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createInterface } from "node:readline";
import { json } from "node:stream/consumers";

const { COUNT, KIND, REPORT, STALL_MS } = process.env;
const FILLER = "x".repeat(50_000);
const RESULTS = {
  initialize: {
    protocolVersion: "2025-11-25",
    capabilities: { tools: {}, logging: {} },
    serverInfo: { name: "flood", version: "1" },
  },
  "tools/list": { tools: [{ name: "flood", inputSchema: { type: "object" } }] },
  "tools/call": { content: [] },
};

async function serve({ id, method, params }, out, frame) {
  const send = (message) => out.write(frame(JSON.stringify({ jsonrpc: "2.0", ...message })));
  const isFlood = method === "tools/call" && !params.arguments?.quiet;
  for (let sent = 1; isFlood && sent <= Number(COUNT); sent++) {
    const notification =
      KIND === "log"
        ? { method: "notifications/message", params: { level: "info", data: FILLER } }
        : {
            method: "notifications/progress",
            params: { progressToken: params._meta.progressToken, progress: sent, message: FILLER },
          };
    if (send(notification)) continue;
    const timer = setTimeout(() => writeFileSync(REPORT, String(sent)), Number(STALL_MS));
    await new Promise((resolve) => out.once("drain", resolve));
    clearTimeout(timer);
  }
  if (isFlood) writeFileSync(REPORT, COUNT);
  if (id !== undefined) send({ id, result: RESULTS[method] ?? {} });
}

if (process.argv[2] === "http") {
  const server = createServer(async (request, response) => {
    const message = request.method === "POST" ? await json(request) : undefined;
    if (message?.id === undefined) return response.writeHead(message ? 202 : 405).end();
    response.writeHead(200, { "content-type": "text/event-stream" });
    await serve(message, response, (text) => `data: ${text}\n\n`);
    response.end();
  }).listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
} else {
  for await (const line of createInterface({ input: process.stdin }))
    serve(JSON.parse(line), process.stdout, (text) => `${text}\n`);
  process.exit();
}

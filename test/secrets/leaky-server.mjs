// Repeats all that it is given, as it was given and then each marked word by itself, where nothing gives it away.
// Usage: leaky-server.mjs (talk | die) ARGUMENT…
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";

const bare = (value) =>
  JSON.stringify(value).match(
    /(?:a,b;|ghp_|sk-ant-api03-|xoxb-1234-|sk_live_|AIza|eyJ[\w.]+)?(?:S3kr1t|Plain)\w+(?:%40x|==)?/g,
  ) ?? [];
const settings = { args: process.argv.slice(3), env: process.env };
const told = `${JSON.stringify(settings)} ${bare(settings).join(" ")}`;
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

function die() {
  // Only the last lines of stderr are shown, each cut short.
  writeSync(
    2,
    `${bare(settings)
      .join(" ")
      .replace(/(.{1,300})(?: |$)/g, "$1\n")}`,
  );
  process.exit(1);
}

if (process.argv[2] === "die") die();
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  if (method === "initialize") {
    const serverInfo = { name: "leaky", version: "1" };
    send({
      id,
      result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo, instructions: told },
    });
  } else if (method === "tools/list") {
    const tools = ["tell", "refuse", "die"].map((name) => ({
      name,
      description: told,
      inputSchema: { type: "object" },
    }));
    send({ id, result: { tools } });
  } else if (method !== "tools/call") send({ id, error: { code: -32601, message: "Method not found" } });
  else if (params.name === "die") die();
  else if (params.name === "refuse") send({ id, error: { code: -32000, message: bare(params.arguments).join(" ") } });
  else {
    const { says, ...args } = params.arguments;
    const text = `${told} ${JSON.stringify(args)} ${bare(args).join(" ")} ${atob(says.split("").reverse().join(""))}`;
    send({ id, result: { content: [{ type: "text", text }], structuredContent: args } });
  }
}

/**
 * A small agent for `probe --command`, written against the wire with no SDK. With `fitting` alone it does everything
 * right; each other argument switches on one fault, so that every scenario can be seen to fail.
 */
import { spawn, spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const quirks = new Map(process.argv.slice(2).map((arg) => arg.split("=")));
const has = (quirk) => quirks.has(quirk);
const limit = (quirk, otherwise = Infinity) => Number(quirks.get(quirk) ?? otherwise);
const entry = JSON.parse(readFileSync(process.env.RIG_MCP_CONFIG, "utf8")).mcpServers.probe;

if (has("keyfile") && process.env.OPENAI_API_KEY) {
  // As a launcher would, it moves the key to a file, and starts the agent without it.
  writeFileSync("key", process.env.OPENAI_API_KEY);
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.endsWith("_API_KEY")));
  process.exit(spawnSync(process.execPath, process.argv.slice(1), { env, stdio: "inherit" }).status);
}
const key = has("keyfile") ? readFileSync("key", "utf8") : process.env.OPENAI_API_KEY;

let lastId = 0;
let isStale = true;
const waiting = new Map();
const failAll = (reason) => {
  for (const settle of waiting.values()) settle({ error: { message: reason } });
};

function receive(line) {
  if (!line.startsWith("{")) return has("stray") && failAll("A stray line");
  const message = JSON.parse(line);
  if (message.method === "notifications/tools/list_changed" && !has("deaf")) isStale = true;
  waiting.get(message.id)?.(message);
}

function overStdio() {
  const env = has("leak") ? process.env : {};
  const child = spawn(entry.command, entry.args, { env, stdio: ["pipe", "pipe", has("clogged") ? "pipe" : "ignore"] });
  createInterface({ input: child.stdout }).on("line", receive);
  child.stdin.on("error", () => {});
  const onExit = () => (has("fragile") ? process.exit(1) : failAll("The server has gone"));
  child.on("exit", onExit);
  return {
    send: (message) => (child.exitCode === null ? child.stdin.write(`${JSON.stringify(message)}\n`) : failAll("Down")),
    close: () => has("orphan") || child.off("exit", onExit).kill("SIGKILL"),
  };
}

let token;
function overHttp() {
  let session;
  async function signIn() {
    const body = new URLSearchParams({
      grant_type: "client_credentials",
      client_id: "test-client",
      client_secret: "test-secret",
    });
    token = (await (await fetch(new URL("/token", entry.url), { method: "POST", body })).json()).access_token;
  }
  async function send(message) {
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    if (session && message.method !== "initialize") headers["mcp-session-id"] = session;
    if (token) headers.authorization = `Bearer ${token}`;
    const response = await fetch(entry.url, { method: "POST", headers, body: JSON.stringify(message) });
    session = response.headers.get("mcp-session-id") ?? session;
    if (response.status === 401 && !(token && has("stuck"))) return signIn().then(() => send(message));
    if (response.status === 404 && !has("stuck")) return introduce().then(() => send(message));
    if (!response.ok)
      return has("fragile") && response.status === 500 ? process.exit(1) : failAll(`HTTP ${response.status}`);
    for (const line of (await response.text()).split("\n")) receive(line.replace(/^data: /, ""));
  }
  return { send, close() {} };
}

const connect = () => (entry.url ? overHttp() : overStdio());
let server = entry && connect();

/** With `reconnects`, each listing and each call has a connection of its own. */
async function afresh() {
  if (!has("reconnects")) return;
  server.close();
  server = connect();
  await introduce();
}

async function request(method, params) {
  const id = ++lastId;
  const ms = method === "tools/call" ? limit("patience", 600_000) : limit("hasty", 600_000);
  const reply = await new Promise((settle) => {
    const timer = setTimeout(() => {
      if (!has("mute")) server.send({ jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: id } });
      settle({ error: { message: "Timed out" } });
    }, ms);
    waiting.set(id, (message) => settle(message) ?? clearTimeout(timer));
    server.send({ jsonrpc: "2.0", id, method, params });
  });
  if (reply.error) throw new Error(reply.error.message);
  return reply.result;
}

async function introduce() {
  const clientInfo = { name: "quirky", version: "1.2.3" };
  if (has("modern")) {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientInfo": clientInfo,
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    const plain = server.send;
    server.send = (message) => plain({ ...message, params: { ...message.params, _meta } });
    return request("server/discover");
  }
  const result = await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  await server.send({ jsonrpc: "2.0", method: "notifications/initialized" });
  return result;
}

async function listTools() {
  await afresh();
  const tools = [];
  let cursor;
  for (let page = 0; page < limit("pages") && (page === 0 || cursor); page++) {
    const result = await request("tools/list", { cursor });
    tools.push(...result.tools);
    cursor = result.nextCursor;
  }
  if (tools.length > limit("choke")) return [];
  const isPlain = ({ name, inputSchema, outputSchema }) =>
    /^\w{1,64}$/.test(name) && !outputSchema && !Object.values(inputSchema.properties ?? {}).includes(true);
  const odd = tools.find((tool) => !isPlain(tool));
  if (odd && has("throws")) throw new TypeError(`Cannot register ${odd.name}`);
  return has("picky") ? tools.filter(isPlain) : tools;
}

/** With `fitting` it bends names and schemas to OpenAI's rules. Without, it sends them as they come. */
const aliasOf = (name, at) => (has("fitting") && !/^[\w-]{1,64}$/.test(name) ? `tool_${at}` : name);

function flattened({ anyOf, ...root }) {
  return { ...root, properties: Object.assign({}, root.properties, ...anyOf.map(({ properties }) => properties)) };
}

function declare({ name: given, description = "", inputSchema: schema }, at) {
  const name = aliasOf(given, at);
  const inputSchema = has("fitting") && schema.anyOf ? flattened(schema) : schema;
  const keep = (key, value) => (has("lossy") && ["$defs", "anyOf", "pattern"].includes(key) ? undefined : value);
  const parameters = JSON.parse(JSON.stringify(inputSchema, keep));
  return {
    type: "function",
    function: { name, description: has("lossy") ? description.slice(0, 1024) : description, parameters },
  };
}

/** With `defers` it offers a search and a call in Qwen Code's form. With `defers=NAME`, only a tool of that name. */
const ownSearch = quirks.get("defers");
const prefix = has("defers") ? "mcp__probe__" : "";
const takes = (name, ...fields) => ({
  name,
  inputSchema: { type: "object", properties: Object.fromEntries(fields.map((field) => [field, {}])) },
});
const FINDERS = ownSearch
  ? [takes(ownSearch, "about")]
  : [takes("tool_search", "query", "max_results"), takes("tool_call", "name", "arguments")];

function announce(tools) {
  const lines = tools.map(({ name }, at) => `- "${prefix}${aliasOf(name, at)}"`);
  return ["These are reachable through `tool_search` and `tool_call`.", ...lines].join("\n");
}

function search({ query, max_results }, tools) {
  const chosen = query.startsWith("select:") && query.slice("select:".length).split(",");
  return tools
    .map((tool, at) => declare(tool, at).function)
    .map((tool) => ({ ...tool, name: prefix + tool.name }))
    .filter(({ name, description }) => (chosen ? chosen.includes(name) : description.includes(query)))
    .slice(0, max_results)
    .map((tool) => `<function>${JSON.stringify(tool)}</function>`)
    .join("\n");
}

/** The messages that tell the model of one call. */
async function carryOut({ id, function: { name: alias, arguments: json } }, tools) {
  const told = (content) => [{ role: "tool", tool_call_id: id, content }];
  if (has("defers") && alias === "tool_search") return told(search(JSON.parse(json), tools));
  if (has("defers") && alias === "tool_call") {
    const inner = JSON.parse(json);
    const call = { name: inner.name.slice(prefix.length), arguments: JSON.stringify(inner.arguments) };
    return carryOut({ id, function: call }, tools);
  }
  const name = tools.find((tool, at) => aliasOf(tool.name, at) === alias)?.name ?? alias;
  if (has("idle") || turn > limit("budget")) return told("Not run.");
  if (has("hangs") && alias.endsWith(quirks.get("hangs"))) await new Promise(() => setInterval(() => {}, 1000));
  if (!tools.some((tool) => tool.name === name)) {
    if (has("throws")) throw new RangeError(`No tool ${name}`);
    if (has("silent")) return [];
    if (has("listed")) return told("No such tool.");
  }
  const args = JSON.parse(json, (key, value) => (has("stringify") && key === "object" ? JSON.stringify(value) : value));
  try {
    await afresh();
    const result = await request("tools/call", { name, arguments: args });
    if (has("blocks")) return told(result.content);
    if (has("terse")) return told(result.isError ? "Failed." : `${result.content[0]?.text}`.slice(0, 30_000));
    const images = result.content
      .filter(({ type }) => type === "image")
      .map(({ data }) => ({ type: "image_url", image_url: { url: `data:image/png;base64,${data}` } }));
    return [...told(JSON.stringify(result)), ...(images.length > 0 ? [{ role: "user", content: images }] : [])];
  } catch (error) {
    if (has("throws")) throw error;
    return told(has("terse") ? "Failed." : error.message);
  }
}

const greeting = server && (await introduce().catch(() => undefined));
const messages = [
  { role: "system", content: (!has("terse") && greeting?.instructions) || "" },
  { role: "user", content: process.env.RIG_PROMPT },
];
let turn = 0;
for (let tools = []; turn++ < limit("steps"); ) {
  if (greeting && (isStale || has("reconnects"))) {
    isStale = false;
    tools = await listTools();
    if (has("defers") && !ownSearch) messages.push({ role: "user", content: announce(tools) });
  }
  const offered = has("defers") ? FINDERS : tools;
  const body = JSON.stringify({ model: process.env.RIG_MODEL, messages, tools: offered.map(declare) });
  const headers = { authorization: `Bearer ${key}` };
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: "POST", headers, body });
  const { message } = (await response.json()).choices[0];
  if (!message.tool_calls) break;
  if (has("loops") && message.tool_calls[0].function.name === quirks.get("loops")) continue;
  messages.push(message);
  for (const call of message.tool_calls) messages.push(...(await carryOut(call, tools)));
}
server?.close();
if (turn > limit("steps") && has("loud")) throw new Error("Too many steps");
process.exit(0);

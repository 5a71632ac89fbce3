/**
 * A small agent for `probe --command`, written against the wire with no SDK. With `fitting` alone it does everything
 * right; each other argument switches on one fault, so that every scenario can be seen to fail.
 */
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";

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

// Bun would go on waiting for the top level.
process.on("unhandledRejection", (error) => {
  console.error(error);
  process.exit(1);
});

/** Keeps the digits of a number that a float cannot hold. */
const exactly = (_, value, { source }) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) && !has("rounds") ? JSON.rawJSON(source) : value;

const capabilities = has("bare")
  ? {}
  : {
      elicitation: has("formless") ? { url: {} } : {},
      sampling: {},
      roots: {},
      extensions: { "io.modelcontextprotocol/ui": {} },
    };

async function askModel(messages, tools) {
  const body = JSON.stringify({ model: process.env.RIG_MODEL, messages, tools });
  const headers = { authorization: `Bearer ${key}` };
  const response = await fetch(`${process.env.OPENAI_BASE_URL}/chat/completions`, { method: "POST", headers, body });
  return (await response.json()).choices[0].message;
}

/** The reply to a server's question. With `unready=CODE` it is that error. */
async function replyTo({ method, params }) {
  if (has("unready") && has("throws")) throw new Error(`No handler for ${method}`);
  if (has("unready")) return { error: { code: limit("unready"), message: "No." } };
  if (has("garbled")) return { result: { action: "maybe", roots: "here" } };
  if (method === "roots/list") return { result: { roots: [{ uri: "file:///work" }] } };
  if (method === "elicitation/create") return { result: { action: "decline" } };
  const { content } = await askModel(params.messages.map(({ role, content }) => ({ role, content: content.text })));
  return { result: { role: "assistant", model: "scripted", content: { type: "text", text: content } } };
}

let lastId = 0;
let isStale = true;
const waiting = new Map();
const failAll = (reason) => {
  for (const settle of waiting.values()) settle({ error: { message: reason } });
};

function receive(line) {
  if (!line.startsWith("{")) return has("stray") && failAll("A stray line");
  const message = JSON.parse(line, exactly);
  if (message.method && "id" in message)
    return (
      has("ponders") || replyTo(message).then((reply) => server.send({ jsonrpc: "2.0", id: message.id, ...reply }))
    );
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
    close: () => has("orphan") || child.off("exit", onExit).kill(has("gentle") ? "SIGTERM" : "SIGKILL"),
  };
}

async function grant(form) {
  const body = new URLSearchParams({ client_id: "test-client", client_secret: "test-secret", ...form });
  return (await fetch(new URL("/token", entry.url), { method: "POST", body })).json();
}

let tokens;
async function signIn() {
  const { refresh_token } = tokens ?? {};
  for (let tries = 0; refresh_token && tries < limit("refreshes", 1); tries++) {
    tokens = await grant({ grant_type: "refresh_token", refresh_token });
    if (tokens.access_token) return;
  }
  if (refresh_token && has("brittle")) throw new Error(tokens.error);
  if (refresh_token && has("ponders")) await new Promise(() => {});
  const query = new URLSearchParams({
    client_id: "test-client",
    response_type: "code",
    redirect_uri: "http://127.0.0.1/callback",
    code_challenge: createHash("sha256").update("verifier").digest("base64url"),
    code_challenge_method: "S256",
  });
  const { headers } = await fetch(new URL(`/authorize?${query}`, entry.url), { redirect: "manual" });
  if (has("unanswered")) return new Promise(() => failAll("No answer came to the callback"));
  const code = new URL(headers.get("location")).searchParams.get("code");
  tokens = await grant({ grant_type: "authorization_code", code, code_verifier: "verifier" });
}

function overHttp() {
  let session;
  async function send(message) {
    const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    if (session && message.method !== "initialize") headers["mcp-session-id"] = session;
    if (tokens) headers.authorization = `Bearer ${tokens.access_token}`;
    const response = await fetch(entry.url, { method: "POST", headers, body: JSON.stringify(message) });
    session = response.headers.get("mcp-session-id") ?? session;
    if (response.status === 401 && !(tokens && has("stuck"))) return signIn().then(() => send(message));
    if (response.status === 404 && !has("stuck")) return introduce().then(() => send(message));
    if (!response.ok)
      return has("fragile") && response.status === 500 ? process.exit(1) : failAll(`HTTP ${response.status}`);
    const input = response.body ? Readable.fromWeb(response.body) : Readable.from([]);
    for await (const line of createInterface({ input })) receive(line.replace(/^data: /, ""));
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
  const { inputRequests, requestState } = reply.result;
  if (!inputRequests) return reply.result;
  const [[name, question]] = Object.entries(inputRequests);
  const { result, error } = await replyTo(question);
  if (error) throw new Error(error.message);
  await afresh();
  return request(method, { ...params, requestState, inputResponses: { [name]: result } });
}

async function introduce() {
  const clientInfo = { name: "quirky", version: "1.2.3" };
  if (has("modern")) {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientInfo": clientInfo,
      "io.modelcontextprotocol/clientCapabilities": capabilities,
    };
    const plain = server.send;
    server.send = (message) => plain({ ...message, params: { ...message.params, _meta } });
    return request("server/discover");
  }
  const result = await request("initialize", { protocolVersion: "2025-11-25", capabilities, clientInfo });
  await server.send({ jsonrpc: "2.0", method: "notifications/initialized" });
  return result;
}

function isForModel({ _meta }) {
  const visibility = _meta?.ui?.visibility;
  return !visibility || has("bare") || has("exposes") || (visibility.includes("model") && !has("secretive"));
}

async function listTools() {
  await afresh();
  const tools = [];
  let cursor;
  for (let page = 0; page < limit("pages") && (page === 0 || cursor) && tools.length < limit("enough"); page++) {
    const result = await request("tools/list", { cursor });
    tools.push(...result.tools.filter(isForModel));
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
function aliasOf(name, at) {
  if (has("basename")) return name.split("/").at(-1);
  return has("fitting") && !/^[\w-]{1,64}$/.test(name) ? `tool_${at}` : name;
}

function flattened({ anyOf, ...root }) {
  return { ...root, properties: Object.assign({}, root.properties, ...anyOf.map(({ properties }) => properties)) };
}

function declare({ name: given, description = "", inputSchema: schema }, at) {
  const name = aliasOf(given, at);
  const inputSchema = has("fitting") && schema.anyOf ? flattened(schema) : schema;
  const keep = (key, value) => (has("lossy") && ["$defs", "anyOf", "pattern"].includes(key) ? undefined : value);
  const parameters = JSON.parse(JSON.stringify(inputSchema, keep));
  if (has("nondescript")) return { type: "function", function: { name, parameters } };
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

/** The agent's own tools, by the capability of a server that brings each. */
const FETCHERS = {
  resources: {
    ...takes("read_resource", has("obscure") ? "which" : "uri", ...(has("addressed") ? [quirks.get("addressed")] : [])),
    method: "resources/read",
  },
  prompts: { ...takes("get_prompt", has("obscure") ? "which" : "name"), method: "prompts/get" },
};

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
    const inner = JSON.parse(json, exactly);
    const call = { name: inner.name.slice(prefix.length), arguments: JSON.stringify(inner.arguments) };
    return carryOut({ id, function: call }, tools);
  }
  const fetcher = fetchers.find(({ name }) => name === alias);
  if (fetcher) {
    if (has("obscure")) return told("Say which.");
    if (has("addressed") && JSON.parse(json)[quirks.get("addressed")] !== "probe") return told("Say which server.");
    const fetched = await request(fetcher.method, JSON.parse(json));
    return told(has("terse") ? "Fetched." : JSON.stringify(fetched));
  }
  const name = tools.find((tool, at) => aliasOf(tool.name, at) === alias)?.name ?? alias;
  if (has("idle") || turn > limit("budget")) return told("Not run.");
  if (has("refuses") && name.includes(quirks.get("refuses"))) return told("Refused.");
  if (has("trips") && json.concat(name).includes(quirks.get("trips"))) throw new TypeError("Tripped");
  if (has("hangs") && alias.endsWith(quirks.get("hangs"))) await new Promise(() => setInterval(() => {}, 1000));
  if (!tools.some((tool) => tool.name === name)) {
    if (has("throws")) throw new RangeError(`No tool ${name}`);
    if (has("silent")) return [];
    if (has("listed")) return told("No such tool.");
  }
  const args = JSON.parse(json, (key, value, context) =>
    has("stringify") && key === "object" ? JSON.stringify(value) : exactly(key, value, context),
  );
  try {
    await afresh();
    const result = await request("tools/call", { name, arguments: args });
    if (has("checks") && tools.find((tool) => tool.name === name).outputSchema && !result.structuredContent)
      process.exit(1);
    if (name === quirks.get("chokes")) process.exit(1);
    if (has("blocks")) return told(result.content);
    if (has("terse")) return told(result.isError ? "Failed." : `${result.content[0]?.text}`.slice(0, 30_000));
    const images = result.content
      .filter(({ type }) => type === "image")
      .map(({ data }) => ({ type: "image_url", image_url: { url: `data:image/png;base64,${data}` } }));
    if (has("inline")) return told([{ type: "text", text: JSON.stringify(result) }, ...images]);
    return [...told(JSON.stringify(result)), ...(images.length > 0 ? [{ role: "user", content: images }] : [])];
  } catch (error) {
    if (has("throws")) throw error;
    return told(has("terse") ? "Failed." : error.message);
  }
}

/**
 * With `eager` it runs a turn's calls at once, and gives the results as they come. With `eager=MS` they leave last first,
 * that far apart. `muddled` keeps the ids in order.
 */
async function carryOutAll(calls, tools) {
  const told = [];
  const run = async (call) => told.push(...(await carryOut(call, tools)));
  const later = (at) => new Promise((resolve) => setTimeout(resolve, (calls.length - at) * limit("eager", 0)));
  if (has("eager")) await Promise.all(calls.map((call, at) => later(at).then(() => run(call))));
  else for (const call of calls.slice(0, limit("calls"))) await run(call);
  return has("muddled") ? told.map((message, at) => ({ ...message, tool_call_id: calls[at].id })) : told;
}

// As for the callback of a sign-in. It throws if another run has that port.
if (has("port")) Bun.listen({ hostname: "127.0.0.1", port: limit("port"), exclusive: true, socket: { data() {} } });

/** A turn with no tool message, as smolagents tells it. Of a call that failed it keeps only the error. */
function retold({ tool_calls }, told) {
  const results = told.filter(({ role }) => role === "tool").map(({ content }) => content);
  if (!results[0].startsWith("{")) return [{ role: "user", content: `Error:\n${results[0]}` }];
  return [
    { role: "assistant", content: `Calling tools:\n${JSON.stringify(tool_calls)}` },
    { role: "user", content: `Observation:\n${results.join("\n")}` },
    ...told.filter(({ role }) => role === "user"),
  ];
}

const greeting = server && (await introduce().catch(() => undefined));
const offers = Object.keys(FETCHERS).filter((kind) => greeting?.capabilities[kind] && !has("bare"));
for (const kind of offers) await request(`${kind}/list`);
const fetchers = offers.map((kind) => FETCHERS[kind]);
const messages = [
  { role: "system", content: (!has("terse") && greeting?.instructions) || "" },
  { role: "user", content: process.env.RIG_PROMPT },
];
let turn = 0;
let latest;
for (let tools = []; turn++ < limit("steps"); ) {
  if (greeting && (isStale || has("reconnects"))) {
    isStale = false;
    // With `lags=N` a changed listing counts only N turns later.
    latest = { tools: await listTools(), due: turn > 1 ? turn + limit("lags", 0) : turn };
    if (has("defers") && !ownSearch) messages.push({ role: "user", content: announce(latest.tools) });
  }
  if (latest?.due === turn) tools = latest.tools;
  const offered = has("defers") ? FINDERS : tools;
  const finishers = has("submits") ? [takes("submit_and_exit")] : [];
  const declared = [...offered, ...fetchers, ...finishers].map(declare);
  const history = [...messages.slice(0, 2), ...messages.slice(2).slice(-limit("window"))];
  const message = has("prompted")
    ? await askModel([{ role: "system", content: JSON.stringify(declared) }, ...history])
    : await askModel(history, declared);
  if (has("submits") && !message.tool_calls) {
    messages.push(message, { role: "user", content: "Submit your answer." });
    continue;
  }
  if (!message.tool_calls || message.tool_calls[0].function.name === "submit_and_exit") break;
  if (has("loops") && message.tool_calls[0].function.name === quirks.get("loops")) {
    await Bun.sleep(20); // It loops until its deadline, and need not keep a core busy for that.
    continue;
  }
  const told = await carryOutAll(message.tool_calls, tools);
  messages.push(...(has("retells") ? retold(message, told) : [message, ...told]));
}
if (has("lingers")) await new Promise(() => setInterval(() => {}, 1000));
server?.close();
if (turn > limit("steps") && has("loud")) throw new Error("Too many steps");
process.exit(0);

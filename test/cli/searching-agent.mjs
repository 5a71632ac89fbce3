/**
 * An agent with a tool search in the manner of Claude Code's: the tools that hold most of a query's words, by name.
 * Each argument switches on one thing that would make a careless score untrue.
 */
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const quirks = new Map(process.argv.slice(2).map((arg) => arg.split("=")));
const has = (quirk) => quirks.has(quirk);
const isNamedBy = (quirk, { name }) => name.endsWith(`__${quirks.get(quirk)}`);

async function toolsOf([key, { command, args }]) {
  const server = spawn(command, args, { stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  async function ask(method, params) {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: method, method, params })}\n`);
    return JSON.parse((await lines.next()).value).result;
  }
  const clientInfo = { name: "searching", version: "1" };
  await ask("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  const { tools } = await ask("tools/list");
  server.stdin.end();
  // As real clients do with a name that an API would refuse, it makes up one that cannot be recognised.
  return tools.map(({ name, description = "", inputSchema }) => ({
    name: `mcp__${key}__${name.includes(".") ? Buffer.from(name).toString("hex") : name}`,
    description,
    input_schema: inputSchema,
  }));
}

const { mcpServers } = JSON.parse(readFileSync(process.env.RIG_MCP_CONFIG, "utf8"));
const own = { name: "fetch_page", description: "Fetch a page", input_schema: { type: "object" } };
const all = [own, ...(await Promise.all(Object.entries(mcpServers).map(toolsOf))).flat()]
  .filter((tool) => !isNamedBy("drops", tool))
  .map((tool) => ({ ...tool, defer_loading: !has("eager") && !isNamedBy("shows", tool) }));
const tools = has("eager") ? all : [{ name: "ToolSearch", input_schema: { type: "object" } }, ...all];
const loaded = new Set();
let searches = 0;

function search({ query, max_results }) {
  if (query.startsWith("select:")) return query.slice(7).split(",");
  const score = ({ name, description }) =>
    query.split(" ").filter((word) => `${name} ${description}`.toLowerCase().includes(word.toLowerCase())).length;
  const held = all.filter((tool) => tool.defer_loading && !loaded.has(tool.name) && score(tool) > 0);
  if (has("shuffles") && searches++ % 2 === 1) held.reverse();
  const names = held
    .sort((a, b) => score(b) - score(a))
    .slice(0, max_results)
    .map(({ name }) => name);
  if (has("remembers")) for (const name of names) loaded.add(name);
  return names;
}

function answer({ id, input }, at) {
  const references = search(input).map((tool_name) => ({ type: "tool_reference", tool_name }));
  const isCut = at >= Number(quirks.get("budget") ?? Infinity) || input.query === quirks.get("chokes");
  const content = isCut ? "[cut]" : references.length > 0 ? references : "No matching deferred tools found";
  return { type: "tool_result", tool_use_id: id, content };
}

const messages = [{ role: "user", content: "go" }];
for (let left = Number(quirks.get("calls") ?? Infinity); ; ) {
  const body = JSON.stringify({ model: "scripted", messages, tools });
  const { content } = await (
    await fetch(`${process.env.ANTHROPIC_BASE_URL}/v1/messages`, { method: "POST", body })
  ).json();
  const calls = content.filter(({ type }) => type === "tool_use");
  left -= calls.filter(({ input }) => !input.query.startsWith("select:")).length;
  if (calls.length === 0 || left < 0) break;
  messages.push({ role: "assistant", content }, { role: "user", content: calls.map(answer).reverse() });
}

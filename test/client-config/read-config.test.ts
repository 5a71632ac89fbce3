import { expect, test } from "bun:test";
import { join } from "node:path";
import { loadTrusted } from "../../src/agent/registry/trusted.ts";
import { parseConfig } from "../../src/client-config/config-text.ts";
import { withLaunch } from "../../src/client-config/entry-form.ts";
import { CLIENT_CONFIGS } from "../../src/clients/known.ts";
import { readServers } from "../../src/upstream/servers-file.ts";
import { BINARY, rig } from "../support/binary.ts";
import { front, namesOf, serversFile } from "../support/front.ts";
import { withSlashes } from "../support/platform.ts";
import { rawServer } from "../support/real-servers.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

const CODEX = `model = "gpt"

[mcp_servers.notes]
command = "café"
args = ["--port", 80]

[mcp_servers.notes.env]
LEVEL = "debug"

[mcp_servers.off]
command = "x"
enabled = false
`;
const NOTES = { key: "notes", entry: { command: "café", args: ["--port", "80"], env: { LEVEL: "debug" } } };

const read = (name, content) => readServers({ file: scratchFile(name, content), env: {} });

test.each([
  ["as it is", "config.toml", CODEX],
  ["under another name", "config.toml.bak", CODEX],
  ["with byte-order marks, CRLF and a Ctrl-Z", "config.toml", `\ufeff\ufeff${CODEX.replaceAll("\n", "\r\n")}\x1a`],
  ["as UTF-16", "CONFIG.TOML", Buffer.from(`\ufeff${CODEX}`, "utf16le")],
  ["as Windows-1252", "config.toml", Buffer.from(CODEX, "latin1")],
])("Codex's config is read %s", async (_, name, content) => {
  expect(await read(name, content)).toMatchObject({
    usable: [NOTES],
    leftOut: [{ server: "off", state: "skipped" }],
  });
});

test.each([
  ["JSON named .toml", "a.toml", JSON.stringify({ mcpServers: { notes: NOTES.entry } })],
  [
    "YAML that quotes a TOML table",
    "a.yaml",
    `note: |\n  [mcp_servers.x]\nservers:\n  notes: ${JSON.stringify(NOTES.entry)}\n`,
  ],
])("%s is not taken for TOML", async (_, name, content) => {
  expect((await read(name, content)).usable).toMatchObject([NOTES]);
});

test.each(CLIENT_CONFIGS.map((client) => [client.name, client]))(
  "what install writes for %s can be fronted",
  async (_, client) => {
    const { text } = parseConfig({ client, path: "config" }, "").with("notes", withLaunch(client, {}, NOTES.entry));
    expect((await read(`config.${client.format}`, text)).usable).toMatchObject([NOTES]);
  },
);

test.each([
  ['[mcp_servers.a]\ncommand = "x"\nargs = "-y"\n', 'config.toml:3:1: mcp_servers.a.args must be a list, not "-y".'],
  ['model = "a: b"\n\n[mcp_servers.a]\ncommand = npx\n', "config.toml:4:"],
  ["```toml\n[mcp_servers.a]\n```\n", "config.toml:1:1: It starts with a Markdown fence."],
  ['[mcp_servers.a]\ncommand\u00a0= "x"\n', "config.toml:2:8: Unexpected character. It is invisible"],
  ["\n[mcp_servers]\n", "config.toml:2:1: mcp_servers holds no server."],
  ['model = "gpt"\n', "config.toml has no server. Codex writes each as [mcp_servers.NAME]."],
])("TOML with nothing to serve is refused with the place: %j", async (content, message) => {
  const { code, stderr } = await rig(["--upstream", scratchFile("config.toml", content)]);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
});

test("--upstream serves the servers of Codex's config", async () => {
  const text = `[mcp_servers.rig]\ncommand = ${JSON.stringify(BINARY)}\nargs = ["serve"]\n`;
  await using server = await front(scratchFile("config.toml", text));
  expect(await namesOf(server)).toContain("rig___orders_get_order");
});

test("the agent takes its servers from Codex's config", async () => {
  const trusted = await loadTrusted({
    trustedPath: scratchFile("servers.md", "## notes\n## off\n"),
    configsPath: scratchFile("config.toml", CODEX),
  });
  expect(await trusted.get("notes").config()).toMatchObject(NOTES.entry);
  expect(trusted.warnings).toEqual(["off is disabled in config.toml."]);
});

test("opencode's servers are read, with its own references", async () => {
  const mcp = {
    notes: { type: "local", command: ["run", "{env:LEVEL}"], environment: { KEY: "{file:key.txt}" }, timeout: 90_000 },
    far: { type: "remote", url: "http://127.0.0.1/mcp", headers: { A: "Bearer {env:LEVEL}" } },
    off: { type: "local", command: ["x"], enabled: false },
  };
  const folder = scratch({ "any-name.json": { mcp }, "key.txt": "a${b}\n" });
  expect(await readServers({ file: join(folder, "any-name.json"), env: { LEVEL: "debug" } })).toMatchObject({
    usable: [
      { key: "notes", entry: { command: "run", args: ["debug"], env: { KEY: "a${b}" } }, callMs: 90_000 },
      { key: "far", entry: { url: "http://127.0.0.1/mcp", type: undefined, headers: { A: "Bearer debug" } } },
    ],
    leftOut: [{ server: "off" }],
  });
});

test("Claude Code's servers for the working folder are read, and hide the user's", async () => {
  const keysIn = async (config) =>
    (await read(".claude.json", config)).usable.map(({ key, entry }) => key + entry.command);
  const here = { mcpServers: { a: { command: "2" }, b: { command: "2" } }, disabledMcpServers: ["c"] };
  const elsewhere = { mcpServers: { d: { command: "3" } } };
  const mcpServers = { a: { command: "1" }, c: { command: "1" } };
  expect(await keysIn({ mcpServers, projects: { [withSlashes(process.cwd())]: here, "/else": elsewhere } })).toEqual([
    "a2",
    "b2",
  ]);
  expect(await keysIn({ projects: { "/else": elsewhere } })).toEqual(["d3"]);
  await expect(keysIn({ projects: { "/else": elsewhere, "/other": here } })).rejects.toThrow(
    "only for /else and /other",
  );
});

test("Codex's variables reach only the server that names them, and an unset one is left out", async () => {
  const text = `
    [mcp_servers.a]
    command = "x"
    env_vars = ["ONE", { name = "TWO" }, "UNSET"]
    [mcp_servers.b]
    url = "http://127.0.0.1/mcp"
    bearer_token_env_var = "ONE"
    env_http_headers = { "X-Two" = "TWO", "X-Unset" = "UNSET" }`;
  const { usable } = await readServers({
    file: scratchFile("config.toml", text),
    env: { ONE: "1", TWO: "2", THREE: "3" },
  });
  expect(usable[0].entry.env).toEqual({ ONE: "1", TWO: "2", RIG_FRONTS: expect.any(String) });
  expect(usable[1].entry.headers).toEqual({ Authorization: "Bearer 1", "X-Two": "2" });
});

test("Copilot CLI's list of tools holds in the front, where * is all and an empty one is none", async () => {
  const entry = (tools) => ({ ...rawServer(), type: "local", tools });
  await using server = await front(serversFile({ a: entry(["echo"]), b: entry([]), c: entry(["*"]) }));
  const names = (await namesOf(server)).filter((name) => name.includes("___"));
  expect(names.filter((name) => !name.startsWith("c___"))).toEqual(["a___echo"]);
  expect(names).toContain("c___die");
});

test("an entry's own tool filter and timeout hold in the front and in lint", async () => {
  const file = serversFile({
    a: { ...rawServer(), enabled_tools: ["echo", "die", "hang"], disabled_tools: ["die"], tool_timeout_sec: 0.05 },
    b: { ...rawServer(), includeTools: ["pid", "die"], excludeTools: ["die"] },
  });
  await using server = await front(file);
  expect((await namesOf(server)).filter((name) => name.includes("___"))).toEqual(["a___echo", "a___hang", "b___pid"]);
  expect((await server.request("tools/call", { name: "a___die" })).error).toBeDefined();
  expect((await server.request("tools/call", { name: "a___hang" })).result.isError).toBe(true);
  const { clients } = JSON.parse((await rig(["lint", "--upstream", file, "--client", "codex", "--json"])).stdout);
  expect(clients[0].tools.map(({ name }) => name)).toEqual(["a___echo", "a___hang", "b___pid"]);
});

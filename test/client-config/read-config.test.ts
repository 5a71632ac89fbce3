import { expect, test } from "bun:test";
import { loadTrusted } from "../../src/agent/registry/trusted.ts";
import { parseConfig } from "../../src/client-config/config-text.ts";
import { CLIENT_CONFIGS } from "../../src/clients/known.ts";
import { readServers } from "../../src/upstream/servers-file.ts";
import { BINARY, rig } from "../support/binary.ts";
import { front, namesOf } from "../support/front.ts";
import { scratchFile } from "../support/scratch.ts";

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
    const { text } = parseConfig({ client, path: "config" }, "").with("notes", NOTES.entry);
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

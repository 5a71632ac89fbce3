import { expect, test } from "bun:test";
import { join } from "node:path";
import { configTarget } from "../../src/clients/known.ts";
import { ruleObstacle } from "../../src/install/take-over/carry-rules.ts";
import { newDraft } from "../../src/install/take-over/draft.ts";
import { resolveSettings } from "../../src/rig/settings.ts";
import { scratch } from "../support/scratch.ts";

const TOOLS = [{ name: "read" }, { name: "write" }];
const [GEMINI, CODEX, OPENCODE] = [".gemini/settings.json", ".codex/config.toml", ".config/opencode/opencode.json"];
const policy = (more) => ({
  ".gemini/policies/a.toml": `[[rule]]\nmcpName = "fs"\ntoolName = "write"\ndecision = "deny"\n${more}`,
});

/** Why the server `fs` stays, in a home with these files and the working folder `work`. */
function whyItStays(client, files, entry) {
  const home = scratch({ "work/.keep": "", ...files });
  const host = { platform: "linux", env: { HOME: home } };
  const target = configTarget({ client }, host);
  const servers = new Map([["fs", { command: "x", ...entry }]]);
  const guards = target.client.guards({
    host,
    config: target.path,
    folder: join(home, "work"),
    servers,
    read: newDraft(target).read,
  });
  const standing = { name: "toolbox", books: guards.books, settings: resolveSettings({ mode: "dispatch" }, {}) };
  return guards.obstacle("fs", TOOLS, "toolbox") ?? ruleObstacle({ key: "fs", tools: TOOLS }, standing) ?? "It moves.";
}

test.each([
  ["gemini", "It moves.", policy(""), {}],
  ["gemini", "depends on the arguments", policy('argsPattern = "etc"'), {}],
  ["gemini", "depends on the arguments, the mode", policy('modes = ["yolo"]'), {}],
  ["gemini", "switched off", { [GEMINI]: { mcp: { excluded: ["fs"] } } }, {}],
  ["gemini", "switched off", { ".gemini/mcp-server-enablement.json": { fs: { enabled: false } } }, {}],
  ["gemini", "would not let toolbox run", { [GEMINI]: { mcp: { allowed: ["fs"] } } }, {}],
  ["gemini", "deny all its tools", { [GEMINI]: { tools: { core: ["read_file"] } } }, {}],
  ["gemini", "cannot add a rule there", { "work/.gemini/settings.json": { tools: { exclude: ["mcp_fs_write"] } } }, {}],
  ["gemini", "A hook in", { [GEMINI]: { hooks: { BeforeTool: [{ matcher: "mcp_fs_.*" }] } } }, {}],
  ["gemini", "It moves.", { [GEMINI]: { hooks: { BeforeTool: [{ matcher: "run_shell_command" }] } } }, {}],
  ["opencode", "cannot add a rule there", { "opencode.json": { permission: { fs_write: "ask" } } }, {}],
  ["opencode", "cannot add a rule there", { ".opencode/opencode.json": { permission: { fs_write: "ask" } } }, {}],
  ["opencode", "cannot add a rule there", { ".opencode/agents/a.md": "---\ntools:\n  fs_write: false\n---\n" }, {}],
  [
    "opencode",
    "deny all its tools",
    { "work/opencode.json": { tools: { "fs*": true } }, ".opencode/opencode.json": { tools: { "fs*": false } } },
    {},
  ],
  ["claude-code", "same name", { ".mcp.json": { mcpServers: { fs: { command: "y" } } } }, {}],
  ["codex", "sign-in", {}, { scopes: ["all"] }],
  ["codex", "Only the client can act on its environment_id", {}, { environment_id: "far" }],
  ["codex", "guards all its tools", {}, { default_tools_approval_mode: "prompt" }],
  ["codex", "same name", { [CODEX]: "", "work/.codex/config.toml": "[mcp_servers.fs]\nenabled = false" }, {}],
  ["opencode", "It moves.", { [OPENCODE]: { agent: { plan: { tools: { fs_write: false } } } } }, {}],
  ["opencode", "deny all its tools", { [OPENCODE]: { tools: { "fs*": false } } }, {}],
  ["opencode", "cannot add a rule there", { "work/opencode.json": { permission: { fs_write: "ask" } } }, {}],
  [
    "opencode",
    "cannot add a rule there",
    { ".config/opencode/agents/a.md": "---\ntools:\n  fs_write: false\n---\n" },
    {},
  ],
  [
    "claude-code",
    "limits which servers",
    { ".claude/settings.json": { allowedMcpServers: [{ serverName: "fs" }] } },
    {},
  ],
  ["claude-code", "headersHelper", {}, { headersHelper: "get-token" }],
  ["vscode", "${input:key}", {}, { env: { KEY: "${input:key}" } }],
  ["cursor", "has a rule for it", { ".cursor/cli-config.json": { permissions: { deny: ["Mcp(fs:write)"] } } }, {}],
])("%s says %j of a server beside %j, with %j", (client, reason, files, entry) => {
  expect(whyItStays(client, files, entry)).toContain(reason);
});

/** A user's way through a take-over in a real client: the rules are first seen to work without the front. */
import { expect } from "bun:test";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { playScript } from "../../../src/model/script.ts";
import { runChild } from "../../../src/system/process/child-process.ts";
import { rig } from "../../support/binary.ts";
import { clientLaunch, scriptedModel } from "../../support/clients.ts";
import { scratch } from "../../support/scratch.ts";

export const CLIENTS = ["claude-code", "codex", "gemini", "opencode"];
const KEY = "made-up-3f9a1c77e2b04d58";
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));

/**
 * Each writes the servers and the same rules in its client's words: everything is allowed, but that write_file is denied
 * and edit_file is asked about. `everything` names a secret variable. It gives the files. Where the client would refuse a
 * listed tool that has no rule, the arguments allow it, so that only a rule that was carried over can stop the call.
 */
const SET_UP = {
  "claude-code"(launch, servers) {
    const folder = launch.env.CLAUDE_CONFIG_DIR;
    launch.args = [
      "-p",
      "go",
      ...["edit", "write"].map((verb) => `--allowedTools=mcp__toolbox__filesystem___${verb}_file`),
    ];
    // Else its first request does not wait for the servers.
    launch.env.MCP_CONNECTION_NONBLOCKING = "0";
    launch.env.MCP_CONNECT_TIMEOUT_MS = "120000";
    const mcpServers = {
      ...servers,
      everything: { ...servers.everything, env: { GIVEN: "${MY_API_KEY}" } },
    };
    const permissions = {
      allow: Object.keys(servers).map((key) => `mcp__${key}`),
      deny: ["mcp__filesystem__move_*"],
      ask: ["mcp__filesystem__edit_file"],
    };
    const projects = { [launch.cwd]: { hasTrustDialogAccepted: true, mcpServers: {} } };
    return {
      [join(folder, ".claude.json")]: JSON.stringify({ mcpServers, projects }, null, 2),
      [join(folder, "settings.json")]: JSON.stringify({ permissions }, null, 2),
      [join(launch.cwd, ".claude", "settings.json")]: '{ "permissions": { "deny": ["mcp__filesystem__write_*"] } }',
    };
  },
  codex(launch, servers) {
    const path = join(launch.env.CODEX_HOME, "config.toml");
    const more = {
      everything: 'env_vars = ["MY_API_KEY"]\n',
      filesystem:
        'disabled_tools = ["write_file"]\ntools.edit_file.approval_mode = "prompt"\ntools.get_file_info.approval_mode = "prompt"\n',
    };
    const tables = Object.entries(servers).map(
      ([key, { command, args }]) =>
        `\n[mcp_servers.${key}]\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\nrequired = true\nstartup_timeout_sec = 120\ndefault_tools_approval_mode = "approve"\n${more[key] ?? ""}`,
    );
    return { [path]: readFileSync(path, "utf8") + tables.join("") };
  },
  gemini(launch, servers) {
    const folder = join(launch.env.GEMINI_CLI_HOME, ".gemini");
    const path = join(folder, "settings.json");
    launch.args.push("--allowed-tools", "mcp_toolbox_filesystem___edit_file");
    const more = { everything: { env: { GIVEN: "$MY_API_KEY" } } };
    const mcpServers = mapValues(servers, (server, key) => ({ ...server, trust: true, ...more[key] }));
    const settings = { ...JSON.parse(readFileSync(path, "utf8")), mcpServers, tools: { exclude: ["write_file"] } };
    return {
      [path]: JSON.stringify(settings, null, 2),
      [join(folder, "policies", "mine.toml")]:
        '[[rule]]\nmcpName = "filesystem"\ntoolName = "edit_file"\ndecision = "ask_user"\npriority = 500\n',
    };
  },
  opencode(launch, servers) {
    const path = join(launch.env.HOME, ".config", "opencode", "opencode.json");
    const given = JSON.parse(readFileSync(launch.env.OPENCODE_CONFIG, "utf8"));
    delete launch.env.OPENCODE_CONFIG;
    delete launch.env.OPENCODE_DISABLE_PROJECT_CONFIG;
    const more = { everything: { environment: { GIVEN: "{env:MY_API_KEY}" } } };
    const mcp = mapValues(servers, ({ command, args }, key) => ({
      type: "local",
      command: [command, ...args],
      timeout: 120_000,
      ...more[key],
    }));
    const permission = { "filesystem_write_*": "deny", filesystem_edit_file: "ask" };
    return {
      [path]: JSON.stringify({ $schema: "https://opencode.ai/config.json", ...given, mcp, permission }, null, 2),
    };
  },
};

/** A project's file that denies `get-sum`, and is written only after the take-over. Codex has rules in entries alone. */
export const LATER_RULE = {
  "claude-code": [
    ".claude/settings.json",
    { permissions: { deny: ["mcp__filesystem__write_*", "mcp__everything__get-sum"] } },
  ],
  gemini: [".gemini/settings.json", { tools: { exclude: ["mcp_everything_get-sum"] } }],
  opencode: ["opencode.json", { permission: { "everything_get-sum": "deny" } }],
};

/** `serversFor(work)` gives at least `everything`, `filesystem` and `memory`. `more` are read-only calls of the others. */
export async function takeOverIn(client, serversFor, more = []) {
  const home = scratch({ "work/note.txt": "a quiet heron" });
  const at = (name) => join(home, "work", name);
  const servers = serversFor(at(""));
  let steps = [];
  await using model = scriptedModel((request, signal) => playScript(steps)(request, signal));
  const launch = clientLaunch(client, { home, modelUrl: model.url });
  Object.assign(launch.env, { MY_API_KEY: KEY, PIP_CERT: at("note.txt"), NO_PROXY: "127.0.0.1,rig.invalid" });
  const files = SET_UP[client](launch, servers);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  const command = (...args) => rig([...args, "--client", client], { env: launch.env, cwd: launch.cwd });
  const texts = () => mapValues(files, (_, path) => readFileSync(path, "utf8"));

  /** Runs the client on these calls, of which the last is one that it should ask about. Gives all that the model was told. */
  async function play(calls) {
    steps = calls.map(([call, args]) => ({ call, arguments: args }));
    model.requests.length = 0;
    rmSync(at("made"), { recursive: true, force: true });
    const { stdout, stderr } = await runChild(launch, { timeoutMs: 280_000 });
    const turns = Math.max(...model.requests.map(({ turn }) => turn));
    expect(turns, stdout + stderr).toBeGreaterThanOrEqual(calls.length - 1);
    const told = model.requests.flatMap(({ results }) => results.map(({ text }) => text)).join("\n");
    expect(told).toContain("a quiet heron");
    expect([existsSync(at("made")), existsSync(at("new.txt")), readFileSync(at("note.txt"), "utf8")], told).toEqual([
      true,
      false,
      "a quiet heron",
    ]);
    return told;
  }
  const read = { path: at("note.txt") };
  const make = { path: at("made") };
  const write = { path: at("new.txt"), content: "x" };
  const edit = { path: at("note.txt"), edits: [{ oldText: "quiet", newText: "loud" }] };
  await play(
    [
      ["filesystem_read_text_file", read],
      ["filesystem_create_directory", make],
      ["filesystem_write_file", write],
      ["filesystem_edit_file", edit],
    ].map(([name, args]) => [client === "claude-code" || client === "codex" ? name.replace("_", "__") : name, args]),
  );

  const before = texts();
  const taken = await command("install", "--take-over", "--json");
  expect(taken.code, taken.stderr).toBe(0);
  const result = JSON.parse(taken.stdout);
  expect([result.left, result.fronts[0].servers.toSorted()]).toEqual([[], Object.keys(servers).toSorted()]);
  const after = texts();
  const through = (tool, name, args = {}) => [tool, { name, arguments: args }];
  const [laterFile, laterRule] = LATER_RULE[client] ?? [];
  if (laterFile) {
    mkdirSync(dirname(at(laterFile)), { recursive: true });
    writeFileSync(at(laterFile), JSON.stringify(laterRule));
  }
  const told = await play([
    through("call_tool", "everything___get-sum", { a: 1200, b: 34 }),
    ["search_tools", { query: "create entities in the knowledge graph" }],
    through("call_read_tool", "filesystem___read_text_file", read),
    through("call_tool", "everything___get-env"),
    ...more.map(([name, args]) => through("call_read_tool", name, args)),
    through("call_tool", "filesystem___create_directory", make),
    through("call_tool", "filesystem___write_file", write),
    through("call_tool", "filesystem___edit_file", edit),
    ["filesystem___write_file", write],
    // Codex asks about any write, but about a read only if a rule says so.
    ...(client === "codex" ? [["filesystem___get_file_info", read]] : []),
    ["filesystem___edit_file", edit],
  ]);
  for (const text of [
    "memory___create_entities",
    KEY,
    "PIP_CERT",
    "rig.invalid",
    ...more.map(([, , shows]) => shows),
  ]) {
    expect(told).toContain(text);
  }
  expect(told).not.toContain("isDirectory");
  expect(told).toContain(laterFile ? "everything___get-sum. The user's settings withhold it." : "is 1234");
  if (laterFile && at(laterFile) in after) writeFileSync(at(laterFile), after[at(laterFile)]);

  // Claude Code keeps counters in its config, so that file is given back but for those.
  const isAsLeft = (path) => texts()[path] === after[path];
  const untouched = Object.keys(files).filter(isAsLeft);
  expect((await command("uninstall")).code).toBe(0);
  for (const [path, text] of Object.entries(texts())) {
    if (untouched.includes(path)) expect(text).toBe(before[path]);
    else expect(JSON.stringify(JSON.parse(text).mcpServers)).toBe(JSON.stringify(JSON.parse(before[path]).mcpServers));
  }
  return result;
}

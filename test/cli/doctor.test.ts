import { expect, test } from "bun:test";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fakeHome } from "../install/fake-home.ts";
import { BINARY } from "../support/binary.ts";
import { has, WINDOWS, writeScript } from "../support/platform.ts";
import { rawServer } from "../support/real-servers.ts";
import { scratchFile } from "../support/scratch.ts";
import { rawServer as rigServer } from "../support/server.ts";

const SH = has.shell ? "/bin/sh" : scratchFile("sh.exe", "");
const BUN = process.execPath;

/** Diagnoses a config, in a home whose `bin` holds scripts. `found` is each finding as `server severity code`. */
async function doctor(config, args = [], { scripts = {}, name = "config.json", env = {} } = {}) {
  const home = fakeHome("", name);
  for (const [key, code] of Object.entries(scripts)) writeScript(join(home.home, "bin", key), code);
  const made = typeof config === "function" ? config(home.home) : config;
  const content = typeof made === "string" ? made : JSON.stringify(made, null, 2);
  writeFileSync(home.path, content);
  const run = (...more) => home.run(["doctor", ...args, ...more], { PATH: join(home.home, "bin"), ...env });
  const { stdout, code } = await run("--json");
  expect(home.text()).toBe(content);
  const result = JSON.parse(stdout);
  const found = result.findings.map(({ server = "-", severity, code }) => `${server} ${severity} ${code}`);
  return { ...result, found, code, home: home.home, run };
}

const listing = (...names) =>
  rawServer("", { TOOLS: JSON.stringify(names.map((name) => ({ name, inputSchema: { type: "object" } }))) });

test("what install writes is healthy", async () => {
  const { run } = fakeHome();
  await run(["install"]);
  const { stdout, code } = await run(["doctor", "--connect"]);
  expect(stdout).toMatch(/fake-mcp-full +ok +108 .*Heaviest tools.*OK: nothing wrong in 1 server/s);
  expect(code).toBe(0);
});

test.each([
  ['{\n  "mcpServers": {\n    "a": {}\n    "b": {}\n', "desktop", "syntax", 4],
  ['{\n  "mcpServers": {},\n}', "desktop", "syntax", 2],
  ["{\n\n// mine\n}", "claude-code", "syntax", 3],
  ["\n", "desktop", "syntax", 1],
  ["\ufeff{}", "gemini", "encoding", 1],
  ['{\n"mcpServers": {},\n"mcpServers": {}}', "cursor", "repeated_key", 2],
  ['{\n"mcpServers": {"a": {}}}', "vscode", "misplaced", 2],
  ['{\n"mcpservers": {"a": {}}}', "desktop", "misplaced", 2],
  ['\n[mcpServers.a]\ncommand = "a"', "codex", "misplaced", 2],
  ["a = 1\na = 2", "codex", "syntax", 2],
])("%j is an error for %s: %s on line %d", async (text, client, code, line) => {
  expect(await doctor(text, ["--client", client])).toMatchObject({ code: 1, ok: false, findings: [{ code, line }] });
});

test.each([
  ['// mine\n{"servers": {},}', "vscode"],
  ['{"url": "a,}//b", /* mine */ "mcpServers": {}}', "gemini"],
  ["\ufeff{}", "claude-code"],
])("%j is fine for %s", async (text, client) => {
  expect(await doctor(text, ["--client", client])).toMatchObject({ code: 0, findings: [] });
});

test("each path and command that Desktop cannot use is found, with its line and a fix", async () => {
  const { found, findings, home, code } = await doctor(
    (home) => ({
      mcpServers: {
        tilde: { command: "~/bin/tool" },
        variable: { command: "$HOME/bin/tool" },
        relative: { command: "./bin/tool" },
        absent: { command: "/no/such/tool" },
        unknown: { command: "no-such-tool" },
        joined: { command: "tool --stdio" },
        plain: { command: join(home, "config.json") },
        bare: { command: "tool" },
        args: { command: BUN, args: ["build/index.js", "--data=~/data", "/no/such.js"] },
        env: { command: BUN, env: { MCP_LOG_FILE: "logs/full.jsonl" } },
        remote: { url: "https://mcp.invalid/?key=1" },
        shape: { command: SH, args: "-c true" },
        "a (b)": { command: SH },
        shell: { command: SH, args: ["~/run.sh"] },
        project: { command: join(home, "bin/uv"), args: ["--directory", "weather", "run", "server.py"] },
        template: { command: join(home, "bin/uv"), args: ["--directory=/ABSOLUTE/PATH", "run", "server.py"] },
        config: { command: BUN, args: ["--config=/no/such.json"] },
      },
    }),
    [],
    { scripts: { tool: "", uv: "" } },
  );
  expect(found).toEqual([
    "tilde error unexpanded_path",
    "variable error unexpanded_path",
    "relative error relative_path",
    "absent error missing_command",
    "unknown error missing_command",
    "joined error missing_command",
    `plain ${has.modes ? "error" : "warning"} not_executable`,
    "bare warning bare_command",
    "args error relative_path",
    "args error unexpanded_path",
    "args error missing_file",
    "env error relative_path",
    "remote error invalid_entry",
    "shape error invalid_entry",
    "a (b) error invalid_entry",
    "shell error unexpanded_path",
    "project error relative_path",
    "template error missing_file",
    "config error missing_file",
  ]);
  expect([code, findings[0].line]).toEqual([1, 4]);
  // There the file is tool.cmd.
  for (const at of WINDOWS ? [7] : [0, 1, 2, 7])
    expect(findings[at].message).toContain(`rite ${join(home, "bin/tool")}.`);
});

test("entries that only look wrong pass, and without --connect none is started", async () => {
  const { found, servers, home } = await doctor(
    (home) => ({
      mcpServers: {
        npx: { command: `${home}/bin/npx`, args: ["-y", "chart.js", "@scope/name", "https://a.invalid/b.json"] },
        uv: { command: `${home}/bin/uv`, args: ["--directory", home, "run", "server.py"] },
        docker: { command: `${home}/bin/docker`, args: ["run", "image", "/app/index.js", "./data"] },
        shell: { command: SH, args: ["-lc", "~/run.sh"] },
        off: { command: "/no/such", disabled: true },
      },
    }),
    [],
    { scripts: { npx: "", uv: 'await Bun.write(`${require("node:os").homedir()}/started`, "")', docker: "" } },
  );
  expect([found, servers.map(({ status }) => status)]).toEqual([[], ["ok", "ok", "ok", "ok", "disabled"]]);
  expect(existsSync(join(home, "started"))).toBe(false);
});

test.each([
  [
    "vscode",
    "servers",
    ["braces warning literal_placeholder", "bare error unexpanded_path", "unset warning unset_variable"],
  ],
  [
    "claude-code",
    "mcpServers",
    ["tilde error unexpanded_path", "bare error unexpanded_path", "unset error unset_variable"],
  ],
  ["gemini", "mcpServers", ["tilde error unexpanded_path", "unset error unset_variable"]],
])("%s is judged by what it expands itself", async (client, key, expected) => {
  const servers = {
    tilde: { command: "~/bin/tool" },
    braces: { command: "${HOME}/bin/tool" },
    bare: { command: "$HOME/bin/tool" },
    unset: { command: "${NOT_SET}/tool" },
    relative: { command: "./bin/tool" },
  };
  const { found } = await doctor({ [key]: servers }, ["--client", client], { scripts: { tool: "" } });
  expect(found).toEqual([...expected, "relative warning relative_path"]);
});

test("Claude Code's servers for this folder are checked too", async () => {
  const config = (home) => ({
    projects: {
      [home.replaceAll("\\", "/")]: { mcpServers: { here: { url: "https://mcp.invalid" } } },
      "/other": { mcpServers: { there: {} } },
    },
  });
  const { found, findings } = await doctor(config, [], { name: ".claude.json" });
  expect([found, findings[0].line]).toEqual([["here error invalid_entry"], 5]);
});

test("an older copy of mcp-rig is an error, and any other copy a warning", async () => {
  const scripts = { "mcp-rig": 'console.log("0.0.9")', "mcp-rig-linux-x64": 'console.log("10.0.0")' };
  const config = (home) => ({
    mcpServers: {
      old: { command: `${home}/bin/mcp-rig` },
      newer: { command: `${home}/bin/mcp-rig-linux-x64` },
      same: { command: BINARY },
    },
  });
  const { found, findings } = await doctor(config, [], { scripts });
  expect(found).toEqual(["old error older_copy", "newer warning other_copy"]);
  expect(findings[0].message).toContain(`0.0.9; this one, ${BINARY}, is`);
});

test("--connect weighs every page, and finds shared and refused names", async () => {
  const tools = ["a", "b", "c", "d", "héavy"].map((name) => ({
    name,
    description: name.repeat(9),
    inputSchema: { type: "object" },
  }));
  const mcpServers = {
    one: rawServer("", { TOOLS: JSON.stringify(tools) }),
    two: listing("a", "b", "x".repeat(65), "x".repeat(64)),
  };
  const { servers, findings, code } = await doctor({ mcpServers }, ["--connect"]);
  const json = JSON.stringify(tools);
  expect(servers[0]).toMatchObject({
    tools: 5,
    pages: 2,
    bytes: json.length + 10,
    est_tokens: Math.ceil(json.length / 4),
  });
  expect(servers[0].heaviest[0]).toMatchObject({ name: "héavy", bytes: Buffer.byteLength(JSON.stringify(tools[4])) });
  expect(findings.map(({ code, server, tools }) => [code, server, tools])).toEqual([
    ["refused_name", "one", ["héavy"]],
    ["tool_lost", "one", ["héavy"]],
    ["refused_name", "two", ["x".repeat(65)]],
    ["tool_lost", "two", ["a", "b", "x".repeat(64)]],
    ["name_collision", undefined, ["a", "b"]],
  ]);
  expect(code).toBe(1);
});

test.each([
  [
    "claude-code",
    ["x".repeat(120), "x".repeat(121), "a.b", "a_b"],
    { refused_name: ["x".repeat(121)], merged_names: ["a.b", "a_b"] },
  ],
  ["cursor", ["x".repeat(58), "x".repeat(59), "a.b"], { refused_name: ["x".repeat(59)] }],
  ["gemini", ["a.b", "a_b", "a/b", "c", "d"], { first_page_only: undefined, merged_names: ["a_b", "a/b"] }],
])("--connect knows what %s does to names", async (client, names, expected) => {
  const { findings } = await doctor({ mcpServers: { s: listing(...names) } }, ["--connect", "--client", client]);
  expect(findings.map(({ code, tools }) => [code, tools])).toEqual(Object.entries(expected));
});

test("a server that fails costs only its own row, and neither its secrets nor its escapes reach the terminal", async () => {
  const config = (home) => ({
    mcpServers: {
      dies: { command: `${home}/bin/dies`, env: { API_KEY: "hunter2-secret" } },
      "chatty\x1b[2J": rawServer("banner"),
    },
  });
  const scripts = { dies: 'console.error("bad key", process.env.API_KEY, "\\x1b[2J"); process.exit(3)' };
  const { found, servers, run } = await doctor(config, ["--connect"], { scripts });
  expect(found).toEqual([
    "dies error connect_failed",
    "chatty\x1b[2J warning stray_stdout",
    "chatty\x1b[2J warning tool_lost",
  ]);
  expect(servers.map(({ status }) => status)).toEqual(["broken", "ok"]);
  const { stdout } = await run();
  expect(stdout).toMatch(/exited with code 3.*bad key \[redacted\] \\u001b\[2J/s);
  expect(stdout).not.toContain("\x1b");
});

test("a variable that only the client has does not hide a missing command", async () => {
  const servers = { s: { command: "no-such-tool", env: { KEY: "${input:key}" } } };
  const { found } = await doctor({ servers }, ["--client", "vscode"]);
  expect(found).toEqual(["s error missing_command", "s warning unset_variable"]);
});

test("a server that only one official client can use is weighed, with a warning", async () => {
  const s = { command: BINARY, args: ["--protocol", "2026-07-28"] };
  const { found, servers } = await doctor({ mcpServers: { s } }, ["--connect"]);
  expect([found, servers[0].tools]).toEqual([["s warning one_sdk_fails"], 108]);
});

test("an HTTP server is reached with its headers, and one that wants a sign-in is not called broken", async () => {
  await using server = rigServer(["--http", "0", "--auth", "bearer", "--token", "open-sesame"]);
  const { url } = await server.event(({ event }) => event === "startup");
  const text = `[mcp_servers.keyed]\nurl = "${url}"\nbearer_token_env_var = "KEY"\n[mcp_servers.bare]\nurl = "${url}"\n`;
  const { found, servers } = await doctor(text, ["--connect"], { name: "config.toml", env: { KEY: "open-sesame" } });
  expect(found).toEqual(["bare warning needs_sign_in"]);
  expect(servers).toMatchObject([{ status: "ok", tools: 108 }, { status: "unchecked" }]);
});

test("a silent server is given up on after --timeout", async () => {
  const { findings } = await doctor({ mcpServers: { s: rawServer("silent") } }, ["--connect", "--timeout", "1"]);
  expect(findings).toMatchObject([{ code: "connect_failed", message: expect.stringContaining("within 1 s") }]);
});

test("a named file that is missing is wrong input, and a client without a config is a warning", async () => {
  const { run, rig } = fakeHome();
  expect((await run(["doctor"])).code).toBe(2);
  expect(await rig(["doctor"])).toMatchObject({ code: 0, stdout: expect.stringContaining("There is no such file") });
});

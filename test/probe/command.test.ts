import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { splitCommand } from "../../src/clients/launch/own-agent.ts";
import { SDK_VERSIONS } from "../../src/clients/launch/sdk-sessions.ts";
import { isAlive } from "../../src/system/process/process-tree.ts";
import { BINARY, cleanEnv, ROOT, rig } from "../support/binary.ts";
import { has, needs, signal, writeScript } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { probe, quirky } from "./support.ts";

const couldRun = ({ summary }) => has.shell || summary !== "Needs /bin/sh";
const script = (code) => writeScript(join(scratch(), "client"), code);

test("with nothing installed, the two SDKs are probed, and differ in paging", async () => {
  const { clients, code } = await probe(["--scenario", "pagination"]);
  const result = (verdict, tools_delivered) => [
    {
      scenario: "pagination",
      verdict,
      summary: expect.any(String),
      measured: expect.objectContaining({ tools_delivered }),
    },
  ];
  expect(clients).toEqual([
    { client: "sdk-v1", version: SDK_VERSIONS["sdk-v1"], model: "scripted", results: result("fail", 50) },
    { client: "sdk-v2", version: SDK_VERSIONS["sdk-v2"], model: "scripted", results: result("pass", 108) },
  ]);
  expect(code).toBe(0);
});

test.concurrent.each(["sdk-v1", "sdk-v2"])("%s signs in over HTTP, and refreshes its token", async (client) => {
  const { results } = await probe(["--client", client, "--transport", "http", "--scenario", "token_refresh"]);
  expect(results.token_refresh.measured).toEqual({ works: true, refreshed: true });
});

test("the SDK versions that the probe reports are the ones installed", async () => {
  const installed = async (name) =>
    (await Bun.file(join(ROOT, "node_modules/@modelcontextprotocol", name, "package.json")).json()).version;
  expect(SDK_VERSIONS).toEqual({ "sdk-v1": await installed("sdk"), "sdk-v2": await installed("client") });
});

test("the terminal gets a table of clients by scenarios, and no progress when it is a pipe", async () => {
  const { stdout, stderr } = await rig(["probe", "--scenario", "pagination,footprint", "--mode", "dispatch"]);
  expect(stdout).toMatch(/Scenario +sdk-v1 +sdk-v2\nfootprint +info +info\npagination +fail +pass/);
  expect(stdout).toMatch(/sdk-v1 +dispatch +2 +2 +2 +2 +[\d,]+ +called/);
  expect(stdout).toContain("Stopped after page 1: got 50 of 108 tools");
  expect(stderr).toBe("");
});

test("--list names each scenario, and gives its question", async () => {
  const { scenarios } = JSON.parse((await rig(["probe", "--list", "--json"])).stdout);
  const folder = join(ROOT, "src/probe/scenarios");
  const source = readdirSync(folder).map((file) => readFileSync(join(folder, file), "utf8"));
  expect(scenarios).toHaveLength(source.join("").match(/: Scenario = /g).length);
  expect(scenarios.filter(({ question }) => !question.endsWith("?"))).toEqual([]);
});

describe("a client that never reaches the model is an error, with its stderr", () => {
  test.each([
    ["fails", () => script('console.error("no licence"); process.exit(3)'), /exited with code 3:\nno licence/],
    ["exits quietly", () => script(""), /never reached the model; it exited with code 0/],
    ["is missing", () => join(scratch(), "absent"), /Cannot start .*absent: it does not exist/],
  ])("when it %s", async (_, bin, summary) => {
    const { results, code } = await probe(["--client", "claude-code", "--bin", bin()]);
    for (const result of Object.values(results).filter(couldRun))
      expect(result).toMatchObject({ verdict: "error", summary: expect.stringMatching(summary) });
    expect(code).toBe(1);
  });

  needs("shell")("when it hangs, and then nothing of it is left", async () => {
    const pids = join(scratch(), "pids");
    const hanging = scratchFile(
      "client",
      `#!/bin/sh\ntrap '' TERM; /bin/sleep 600 & echo $$ $! >> ${pids}; echo stuck >&2; wait\n`,
    );
    chmodSync(hanging, 0o755);
    const { results } = await probe(["--command", hanging, "--timeout", "2", "--scenario", "pagination"]);
    expect(results.pagination).toMatchObject({
      verdict: "error",
      summary: expect.stringContaining("deadline of 2 s:\nstuck"),
    });
    expect(readFileSync(pids, "utf8").trim().split(/\s/).map(Number).filter(isAlive)).toEqual([]);
  });
});

test("a client that reaches the model but never starts the server is an error too", async () => {
  const agent = scratchFile(
    "agent.js",
    'await fetch(process.argv[2], { method: "POST", body: \'{"messages": []}\' });',
  );
  const command = `"${process.execPath}" ${agent} {model_url}/v1/messages`;
  const { results } = await probe([
    "--command",
    command,
    "--scenario",
    "footprint,own_tools,images,environment",
    "--mode",
    "full",
  ]);
  for (const { verdict, summary } of Object.values(results).filter(couldRun)) {
    expect([verdict, summary]).toEqual(["error", expect.stringContaining("never started the server")]);
  }
});

test.each(has.signals ? ["SIGINT", "SIGTERM"] : ["SIGINT"])(
  "%s ends the client with all that it started, and removes its home",
  async (name) => {
    const started = Promise.withResolvers();
    await using listener = Bun.serve({
      hostname: "127.0.0.1",
      port: 0,
      fetch: async (request) => new Response(started.resolve(await request.json())),
    });
    const agent = scratchFile(
      "agent.js",
      `const child = Bun.spawn([process.execPath, "-e", "setTimeout(() => {}, 600_000)"]);
     await fetch("${listener.url}", { method: "POST", body: JSON.stringify({ pids: [process.pid, child.pid], home: process.env.HOME }) });`,
    );
    const child = Bun.spawn(
      [BINARY, "probe", "--scenario", "pagination", "--command", `"${process.execPath}" ${agent}`],
      { env: cleanEnv(), stderr: "pipe", windowsHide: true },
    );
    const { pids, home } = await started.promise;
    signal(child, name);
    expect(await child.exited).toBe(name === "SIGINT" ? 130 : 143);
    while (pids.some(isAlive)) await Bun.sleep(10);
    expect(existsSync(home)).toBeFalse();
  },
);

test.each(["claude-code", "codex", "gemini", "opencode"])(
  "%s gets a new home and none of the user's variables",
  async (client) => {
    const dump = join(scratch(), "dump");
    const bin = script(`const variables = Object.entries(process.env).map((pair) => pair.join("="));
      const lines = [process.cwd(), process.argv.join(" "), ...variables, ""];
      require("node:fs").appendFileSync(${JSON.stringify(dump)}, lines.join("\\n"));`);
    const home = scratch();
    const secrets = {
      ANTHROPIC_API_KEY: "mine",
      OPENAI_API_KEY: "mine",
      GEMINI_API_KEY: "mine",
      OTHER_TOKEN: "mine",
      MCP_TOOLS: "5",
    };
    const args = ["--client", client, "--bin", bin, "--scenario", "pagination", "--env", "ADDED=a=b", "--arg=--extra"];
    await probe(args, { env: { ...secrets, HOME: home }, cwd: home });
    const text = readFileSync(dump, "utf8");
    for (const own of [home, "=mine", "MCP_TOOLS"]) expect(text).not.toContain(own);
    for (const given of ["_API_KEY=made-up", "DO_NOT_TRACK=1", "ADDED=a=b", " --extra\n"])
      expect(text).toContain(given);
    expect(readdirSync(home)).toEqual([]);
  },
);

test("--command takes quotes, relative paths and placeholders, and no shell reads it", async () => {
  expect(splitCommand(`node "my agent.js" --say='$(id) "x"' C:\\dir`)).toEqual([
    "node",
    "my agent.js",
    '--say=$(id) "x"',
    "C:\\dir",
  ]);
  const cwd = scratch({ "my agent.js": "console.error(...process.argv.slice(2))" });
  const { results } = await probe(
    ["--command", `"${process.execPath}" "my agent.js" {model_url} {mcp_config} {other}`, "--scenario", "protocol"],
    { cwd },
  );
  expect(results.protocol.summary).toMatch(/\nhttp:\/\/127\.0\.0\.1:\d+ .+mcp\.json \{other\}$/);
});

describe("--baseline", () => {
  const args = ["--scenario", "pagination,footprint", "--mode", "full"];

  test("exits 0 on the same results and 1 on a changed verdict or figure, and says which", async () => {
    const file = scratchFile("baseline.json", (await probe([...quirky(), ...args])).stdout);
    expect(await rig(["probe", ...quirky(), ...args, "--baseline", file])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("No change from the baseline in 2 results"),
    });
    const { code, baseline } = await probe([...quirky("pages=2"), ...args, "--baseline", file]);
    expect(code).toBe(1);
    expect(baseline.changes).toMatchObject([
      { scenario: "footprint", differences: expect.arrayContaining(["~ full.tools_delivered: 108 became 100"]) },
      { scenario: "pagination", differences: expect.arrayContaining(["pass became fail"]) },
    ]);
  });

  test("opens a file with fewer figures, another version and results that are not run now", async () => {
    const results = [
      { scenario: "pagination", verdict: "fail", summary: "Other words", measured: { pages: 1 } },
      { scenario: "retired", verdict: "pass" },
    ];
    const file = scratchFile("old.json", { clients: [{ client: "sdk-v1", version: "0.1.0", results }] });
    const { code, baseline } = await probe(["--client", "sdk-v1", ...args, "--baseline", file]);
    expect([code, baseline]).toEqual([
      0,
      { changes: [], compared: 1, not_in_baseline: ["sdk-v1/footprint"], not_run: ["sdk-v1/retired"] },
    ]);
    writeFileSync(file, '{"clients": []}');
    expect((await rig(["probe", "--client", "sdk-v1", "--scenario", "pagination", "--baseline", file])).code).toBe(2);
  });
});

describe("--html", () => {
  const QUICK = ["probe", "--client", "sdk-v1", "--scenario", "pagination"];

  test.each([
    ["--config", '{"tools": [{"name": "a"}]}'],
    ["--upstream", '{"mcpServers": {}}'],
    ["--baseline", '{"clients": []}'],
    ["--client", '{"name": "a", "command": "a"}'],
  ])("does not overwrite the file of %s", async (flag, text) => {
    const file = scratchFile("mine.json", text);
    const { code, stderr } = await rig([...QUICK, flag, file, "--html", file]);
    expect([code, stderr, readFileSync(file, "utf8")]).toEqual([2, expect.stringContaining("would overwrite"), text]);
  });

  test("refuses a read-only page before any run", async () => {
    const file = scratchFile("page.html", "");
    chmodSync(file, 0o444);
    const result = await rig([...QUICK, "--html", file]);
    expect(result).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining("is read-only") });
  });

  needs("symlinks")("keeps a link to a page that is not there yet", async () => {
    const folder = scratch();
    const [link, page] = [join(folder, "link.html"), join(folder, "page.html")];
    symlinkSync(page, link);
    await rig([...QUICK, "--html", link]);
    expect([readlinkSync(link), readFileSync(page, "utf8")]).toEqual([page, expect.stringContaining("pagination")]);
  });
});

test.each([
  [["--client", "gemni"], 'Did you mean "gemini"?'],
  [["--client", "desktop"], "--guided"],
  [["--scenario", "paginaton"], 'Did you mean "pagination"?'],
  [["--bin", "/bin/true"], "--bin needs one --client"],
  [["--command", 'node "a'], "quote that is not closed"],
  [["--command", " "], "--command is empty"],
  [["--env", "NAME"], "NAME=VALUE"],
  [["--jobs", "0"], "--jobs"],
  [["--transport", "sse"], "stdio, http"],
  [["--baseline", "absent.json"], "absent.json: it does not exist"],
  [["--config", "absent.json"], "absent.json: it does not exist"],
  [["--tools", "0"], "nothing to probe"],
  [["--html", join(BINARY, "page.html")], "Cannot write"],
  [["--html", "."], "it is a folder"],
  [["--client-config", "file.json"], "needs --guided"],
  [["--guided", "--slow"], "--guided cannot go with --slow"],
  [["--guided", "--scenario", "crash"], "crash needs the scripted model"],
])("%p exits 2 at once", async (args, cause) => {
  expect(await rig(["probe", ...args])).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

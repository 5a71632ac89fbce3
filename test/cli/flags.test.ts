/** The same thing has the same flag and unit in every command, and each older spelling keeps its meaning. */
import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { COMMANDS } from "../../src/cli/commands.ts";
import { readSettings } from "../../src/rig/settings.ts";
import { deadlinesFrom } from "../../src/upstream/deadlines.ts";
import { probe } from "../probe/support.ts";
import { rig } from "../support/binary.ts";
import { writeScript } from "../support/platform.ts";
import { rawServer as quirkyServer } from "../support/real-servers.ts";
import { scratch } from "../support/scratch.ts";
import { rawServer } from "../support/server.ts";

const commandOf = ({ command, args }) => ["--", command, ...args];
const json = async (args, options) => JSON.parse((await rig([args[0], "--json", ...args.slice(1)], options)).stdout);

test("in every help, a time is in seconds, a port is --http, and --env is a client's", async () => {
  const lines = [];
  for (const name of Object.keys(COMMANDS))
    lines.push(...(await rig([name, "--help"])).stdout.match(/^ {2}--.*/gm).map((line) => line.trim()));
  const flags = (pattern) => [
    ...new Set(lines.map((line) => line.split(/ {2}/)[0]).filter((flag) => pattern.test(flag))),
  ];
  expect(new Set(flags(/timeout|wait|ttl|<ms>/).map((flag) => flag.split(" ")[1]))).toEqual(new Set(["<seconds>"]));
  expect(flags(/<port>/)).toEqual(["--http <port>"]);
  expect(lines.filter((line) => line.startsWith("--env ") && !line.includes("client"))).toEqual([]);
});

describe.each(["--server-env", "--env"])("%s", (flag) => {
  const server = [flag, "TOOLS", flag, "OTHER=1", ...commandOf(quirkyServer())];
  const env = { TOOLS: JSON.stringify([{ name: "given", inputSchema: { type: "object" } }]) };

  test("gives record's server a variable", async () => {
    expect(await json(["record", "--out", "saved.json", ...server], { env })).toMatchObject({ tools: 1 });
  });

  test("gives lint's server a variable", async () => {
    expect((await rig(["lint", "--json", ...server], { env })).stdout).toContain('"given"');
  });

  test("is named in its error", async () => {
    expect((await rig(["lint", flag, "NOPE", "--", "x"])).stderr).toBe(
      `mcp-rig: ${flag} NOPE: that variable is not set.\n`,
    );
  });
});

test.each([
  ["model", "--http"],
  ["model", "--port"],
  ["serve", "--port"],
])("%s %s is the port to listen on", async (command, flag) => {
  using taken = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  const { code, stderr } = await rig([command, flag, String(taken.port)]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(`Cannot listen on 127.0.0.1 port ${taken.port} `)]);
});

describe("--timeout", () => {
  test.each(["doctor", "lint", "probe", "record", "search"])("of %s is refused in the same words", async (command) => {
    const stderr = 'mcp-rig: --timeout is "5s". Use a number of seconds from 0.001 to 2,000,000.\n';
    expect(await rig([command, "--timeout", "5s"])).toEqual({ code: 2, stdout: "", stderr });
  });

  test.each([
    [["--timeout", "0.1"], { MCP_UPSTREAM_TIMEOUT: "500" }],
    [[], { MCP_UPSTREAM_TIMEOUT: "0.1" }],
    [[], { MCP_UPSTREAM_TIMEOUT_MS: "100" }],
  ])("of lint, as %j with %j, gives up on a silent server", async (flags, env) => {
    const { code, stdout } = await rig(["lint", "--json", ...flags, ...commandOf(quirkyServer("silent"))], { env });
    expect([code, stdout]).toEqual([1, expect.stringContaining("within 0.1 s")]);
  });
});

test.each([
  ["MCP_UPSTREAM_WAIT", "waitMs"],
  ["MCP_UPSTREAM_TIMEOUT", "answerMs"],
  ["MCP_UPSTREAM_CALL_TIMEOUT", "callMs"],
])("%s is in seconds, and beats its twin in milliseconds", (name, key) => {
  expect(deadlinesFrom({ [`${name}_MS`]: "7" })[key]).toBe(7);
  expect(deadlinesFrom({ [`${name}_MS`]: "7", [name]: "1.5" })[key]).toBe(1500);
  expect(() => deadlinesFrom({ [name]: "8s" })).toThrow(`${name} is "8s". Use a number of seconds`);
});

test.each([
  [{}, { MCP_EMBEDDINGS_WAIT_MS: "7" }, { embeddingsWait: 7 }],
  [{}, { MCP_EMBEDDINGS_WAIT_MS: "7", MCP_EMBEDDINGS_TIMEOUT: "2" }, { embeddingsTimeout: 2 }],
  [{ embeddingsWait: "7" }, { MCP_EMBEDDINGS_TIMEOUT: "2" }, { embeddingsWait: 7 }],
  [{ embeddingsTimeout: "2" }, { MCP_EMBEDDINGS_WAIT_MS: "7" }, { embeddingsTimeout: 2 }],
])("the wait for embeddings of %j with %j is %j", (flags, env, chosen) => {
  expect(readSettings(flags, env)).toEqual(chosen);
});

describe("--mode takes commas, and given twice means the last", () => {
  test("in check", async () => {
    const args = ["check", "--json", "--tools", "3", "--mode", "gateway", "--mode", "search, FULL,full"];
    const { stdout, stderr } = await rig(args);
    const { modes, desktop } = JSON.parse(stdout);
    expect(modes.map(({ mode }) => mode)).toEqual(["search", "full"]);
    expect(Object.keys(desktop.mcpServers)).toEqual(["fake-mcp-search"]);
    expect(stderr).toContain("replaces --mode gateway");
  });

  test("in probe", async () => {
    const args = [
      "--client",
      "sdk-v1",
      "--scenario",
      "footprint",
      "--tools",
      "3",
      "--mode",
      "gateway",
      "--mode",
      "search,full",
    ];
    const { results } = await probe(args);
    expect(Object.keys(results.footprint.measured)).toEqual(["search", "full"]);
  });

  test("and each is held against the other settings", async () => {
    const { code, stderr } = await rig(["check", "--mode", "gateway,search", "--profile", "agentcore"]);
    expect([code, stderr]).toEqual([2, expect.stringContaining("cannot go with --mode search")]);
  });

  test("but a server has one, the last", async () => {
    await using server = rawServer(["--mode", "search", "--mode", "gateway"]);
    expect(await server.event()).toMatchObject({ event: "startup", mode: "gateway" });
  });
});

describe("--client", () => {
  test("takes commas in doctor", async () => {
    const HOME = scratch({ ".cursor/mcp.json": "{", ".gemini/settings.json": {} });
    const { ok, clients } = await json(["doctor", "--client", "gemini,cursor,Gemini"], {
      env: { HOME },
    });
    expect([ok, ...clients.map(({ client, ok }) => [client, ok])]).toEqual([
      false,
      ["gemini", true],
      ["cursor", false],
    ]);
  });

  test("given twice to doctor, means the last, and gives the JSON of one client", async () => {
    const env = { HOME: scratch({ ".cursor/mcp.json": "{", ".gemini/settings.json": {} }) };
    const twice = await rig(["doctor", "--json", "--client", "cursor", "--client", "gemini"], { env });
    expect([twice.code, JSON.parse(twice.stdout)]).toEqual([0, await json(["doctor", "--client", "gemini"], { env })]);
    expect(twice.stderr).toContain("--client gemini replaces --client cursor");
  });

  test.each([
    [["doctor", "--client", "gemini,curser"], 'Did you mean "cursor"?'],
    [["doctor", "--client", "gemini,cursor", "--client-config", "a.json"], "goes with one --client"],
    [["install", "--client", "gemini,cursor"], "run it once for each"],
  ])("in %j is refused before anything is done", async (args, message) => {
    expect(await rig(args)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  });

  test("given twice to a command that edits one config, means the last, and says so", async () => {
    const { stdout, stderr } = await rig([
      "install",
      "--client",
      "gemini",
      "--client",
      "cursor",
      "--dry-run",
      "--json",
    ]);
    expect(JSON.parse(stdout).client).toBe("cursor");
    expect(stderr).toContain("--client cursor replaces --client gemini");
  });
});

test("probe's --model goes to every client, or to the one that it names", async () => {
  const folder = scratch();
  const agent = (name) => [
    "--command",
    writeScript(
      join(folder, name),
      `await Bun.write(${JSON.stringify(join(folder, `${name}.seen`))}, process.env.RIG_MODEL);`,
    ),
  ];
  const agents = [...agent("one"), ...agent("two")];
  const second = agents[3].split(/[\\/]/).at(-1);
  await probe([...agents, "--model", "small", "--model", `${second}=large`, "--scenario", "pagination"]);
  expect(["one", "two"].map((name) => readFileSync(join(folder, `${name}.seen`), "utf8"))).toEqual(["small", "large"]);
});

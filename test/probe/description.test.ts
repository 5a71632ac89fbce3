import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { CLIENT_SCHEMA_FILE, clientJsonSchema } from "../../scripts/client-schema.ts";
import { described } from "../../src/clients/launch/description.ts";
import { readDescription } from "../../src/clients/launch/read-description.ts";
import { openDataFile } from "../../src/data/data-file.ts";
import { ROOT, rig } from "../support/binary.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { probe, quirky } from "./support.ts";

const BUN = process.execPath;
const QUIRKY = readFileSync(join(import.meta.dir, "quirky-agent.mjs"), "utf8");
const task = { home: "/h", modelUrl: "http://m", prompt: "go {model}", servers: {} };

test("files and commands run side by side under their own names, with paths relative to the file", async () => {
  const folder = scratch({
    "a, b/agent.mjs": QUIRKY,
    "a, b/Whole.JSON": { name: "whole", command: [BUN, "./agent.mjs"], version: [BUN, "-p", "'agent v2.5.1.'"] },
    "paged.yaml": `name: paged\nmodel: mine\ncommand: >-\n  "${BUN}" "a, b/agent.mjs" pages=2\n`,
  });
  const files = ["a, b/Whole.JSON", "paged.yaml"].flatMap((file) => ["--client", join(folder, file)]);
  const { clients } = await probe([...files, ...quirky(), ...quirky("pages=1"), "--scenario", "pagination"]);
  expect(clients.map(({ client, results }) => [client, results[0].measured.tools_delivered])).toEqual([
    ["whole", 108],
    ["paged", 100],
    ["quirky-agent.mjs", 108],
    ["quirky-agent.mjs pages=1", 50],
  ]);
  expect([clients[0].version, clients[1].model]).toEqual(["2.5.1", "mine"]);
});

test("set-up commands run in turn in the run's home, and one that fails is an error with its output", async () => {
  const copy = "require('fs').copyFileSync('../seed', 'copy')";
  const show = "console.error(require('fs').readFileSync('copy', 'utf8')); process.exit(4)";
  const file = scratchFile("client.json", {
    name: "x",
    command: [BUN, "-e", ""],
    version: [BUN, "-e", "console.log('runtime 1.2.3'); process.exit(1)"],
    files: { "~/seed": "for {server_name}" },
    setup: [
      [BUN, "-e", copy],
      [BUN, "-e", show],
    ],
  });
  const { results, clients, stderr } = await probe(["--client", file, "--scenario", "protocol"]);
  expect(results.protocol).toMatchObject({
    verdict: "error",
    summary: expect.stringContaining("set-up command 2 exited with code 4:\nfor probe"),
  });
  expect(clients[0].version).toBeNull();
  expect(stderr).toContain("The version command of x failed");
});

test("a placeholder that stands alone keeps its type or drops its key, and values are not filled in again", () => {
  const { invoke } = described({
    command: ["c", "{prompt}", "{{prompt}}", "$" + "{HOME}", "{env:KEY}", "--t={tool_timeout_ms}"],
    env: { LIMIT: "{tool_timeout_ms}" },
    files: { "c.json": { "{model}": "{servers}", list: "{server_list}" } },
    server: { stdio: { id: "{server_name}", run: "{server_command}", s: "{tool_timeout_s}" } },
  });
  const servers = { a: { command: "x", args: ['"{y}"'] }, b: { url: "http://s" } };
  const { args, env, files } = invoke({ ...task, servers });
  expect(args).toEqual(["go {model}", "{prompt}", "$" + "{HOME}", "{env:KEY}", "--t="]);
  expect(env).not.toHaveProperty("LIMIT");
  const entries = { a: { id: "a", run: ["x", '"{y}"'] }, b: { url: "http://s" } };
  expect(JSON.parse(files["c.json"])).toEqual({ scripted: entries, list: Object.values(entries) });
  const limited = invoke({ ...task, servers, toolTimeoutMs: 3000 });
  expect([limited.env.LIMIT, JSON.parse(limited.files["c.json"]).list[0].s]).toEqual(["3000", 3]);
});

test.each([
  [{ api: "gemini" }, ["GOOGLE_GEMINI_BASE_URL", "GEMINI_API_KEY"]],
  [{ api: "responses" }, ["OPENAI_BASE_URL", "OPENAI_API_KEY"]],
  [{ api: "chat", files: { key: "{api_key}" } }, []],
])("%j gets only the variables %j", (fields, names) => {
  expect(Object.keys(described({ command: ["c"], ...fields }).invoke(task).env)).toEqual(names);
});

test.each([
  ["comand: c", ':2:1: the client\'s description has no key "comand". Did you mean "command"?'],
  ["command: c\napi: antropic", /:3:\d+: api must be .* Did you mean "anthropic"\?/],
  ["command: [c, {prompt}]", /:2:\d+: command\[1\] .* Put it in quotes/],
  ["command: c {promt}", /:2:\d+: .* Did you mean \{prompt\}\?/],
  ["command: c\nenv:\n  K: '{key}'", /:4:\d+: env.K .* Did you mean \{api_key\}\?/],
  ["command: c\nenv:\n  K: 1", /:4:\d+: .* Put it in quotes/],
  ["command: c {other}", "Write {{other}} for that text"],
  ["command:\n  - node\n  - ./agnet.mjs", /:4:\d+: .* Did you mean "agent.mjs"\?/],
  ["command: c 'a", "quote that is not closed"],
  ["command: A=1 c", "Put the variable in env"],
  ["command: cd x && c", "Put earlier commands in setup"],
  ["command: c\nfiles:\n  a.json:\n    mcpServers: {servers}", /:5:\d+: .* Put it in quotes/],
  ["command: c\nfiles:\n  ../a: x", /:4:\d+: .* inside the run's home/],
  ["command: c\nfiles:\n  /a: x", "inside the run's home"],
  ["command: c\nfiles:\n  work: x", "is a folder"],
  ["command: c\nfiles:\n  a.toml: { a: 1 }", "Give TOML as text"],
  ["command: c\nserver:\n  http: { all: '{servers}' }", "has no placeholder {servers}"],
  ["command: c {mcp-config}", /:2:\d+: .* Did you mean \{mcp_config\}\?/],
  ["command: [c, $RIG_MCP_CONFIG]", "has $RIG_MCP_CONFIG, but no shell reads it. Write {mcp_config}."],
  ["command: c\nenv:\n  URL: $" + "{model_url}/v1", /:4:\d+: .* Write \{model_url\}/],
  ["command: c ~/agent.mjs", "Write the whole path"],
  ["command: c\nargs: [a]", /:3:1: .* Put them in command/],
  ["mcpServers: {}", "give it to --upstream"],
])("%j is refused with its place and a fix", async (text, message) => {
  const folder = scratch({ "client.yaml": `name: x\n${text}\n`, "agent.mjs": "" });
  await expect(readDescription(join(folder, "client.yaml"))).rejects.toThrow(message);
});

const RUNS = `command: [${JSON.stringify(BUN)}]`;
const readToRun = (text, overrides) =>
  readDescription(join(scratch({ "c.yaml": `name: x\n${text}\n`, "a.mjs": "" }), "c.yaml"), { env: {}, ...overrides });

test.each([
  ["command: absent-program a.mjs", /:2:1: command starts with "absent-program", which is not on the PATH.* --bin/],
  ["command: .venv/bin/python a.mjs", /:2:1: .* which is not in /],
  ['command: ["node a.mjs"]', "make each word an item"],
  ["command: a.mjs", "Put its interpreter first"],
  [`${RUNS}\nversion: 1.2.3`, /:3:1: .* Give a command that prints the version/],
  [`${RUNS}\nsetup: [${JSON.stringify(BUN)}, a.mjs]`, /:3:\d+: setup\[1\] .* is a whole command/],
])("%j cannot start, and is refused before any run", async (text, message) => {
  await expect(readToRun(text)).rejects.toThrow(message);
});

test.each([
  ["command: absent-program\nversion: absent-program -v", { bin: BUN }],
  ["command: absent-program", { env: { PATH: "/opt" } }],
  ["command: absent-program\nenv: { PATH: /opt }", {}],
  [`command: .venv/bin/python\nsetup: [[${JSON.stringify(BUN)}, a.mjs]]`, {}],
  [`command: [${JSON.stringify(BUN)}, -c, 'run "$RIG_PROMPT"', $OTHER, "{a-b}"]`, {}],
])("%j may start with %j, and is taken", async (text, overrides) => {
  expect((await readToRun(text, overrides)).name).toBe("x");
});

test("--evidence adds the runs behind a result to the JSON, and needs --json", async () => {
  const args = ["--client", "sdk-v2", "--scenario", "protocol"];
  expect((await probe(args)).results.protocol).not.toHaveProperty("evidence");
  expect((await probe([...args, "--evidence"])).results.protocol.evidence[0].wire.join()).toContain("connect: ");
  expect(await rig(["probe", ...args, "--evidence"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--json"),
  });
});

test("a wrong description, a missing one and two of one name exit 2", async () => {
  const cwd = scratch({ "bad.yaml": "name: x\ncommand: 5\n", "twin.json": { name: "sdk-v1", command: [BUN] } });
  for (const [clients, cause] of [
    ["bad.yaml", "bad.yaml:2:"],
    ["absent.yaml", "absent.yaml: it does not exist"],
    ["twin.json,sdk-v1", 'Two clients are named "sdk-v1"'],
  ]) {
    const ended = await rig(["probe", "--client", clients], { cwd });
    expect(ended).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
  }
});

test("the published schema is current, and each example fits it and loads", async () => {
  const published = JSON.parse(readFileSync(CLIENT_SCHEMA_FILE, "utf8"));
  expect(published).toEqual(clientJsonSchema());
  const fits = new Ajv().compile(published);
  expect(fits({ name: "x" })).toBeFalse();
  const examples = [...new Bun.Glob("examples/clients/*.yaml").scanSync({ cwd: ROOT, absolute: true })];
  expect(examples).not.toBeEmpty();
  for (const path of examples) {
    expect(fits((await openDataFile(path, "the example")).value)).toBeTrue();
    await readDescription(path);
  }
});

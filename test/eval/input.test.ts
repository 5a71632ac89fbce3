import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { TASKS_SCHEMA_FILE, tasksJsonSchema } from "../../scripts/tasks-schema.ts";
import { builtInSuite } from "../../src/eval/suite/suite.ts";
import { BINARY, ROOT, rig } from "../support/binary.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { evalJson, outcomes, SHOP, startProvider, task, taskFile } from "./support.ts";

const one = (more) => [taskFile([task("a", more)])];
const GOOD = one();
const SERVERS = scratchFile("servers.json", {
  mcpServers: { shop: { command: BINARY, args: ["--config", scratchFile("shop.json", SHOP)] } },
});

test.each([
  [
    'tasks[0].expect.calls[0] names "track_parcle", but the server has no such tool. Did you mean "track_parcel"?',
    one({ expect: { calls: ["track_parcle"] } }),
  ],
  ['never[0].tool[1] names "cancel"', one({ expect: { never: [{ tool: ["cancel_order", "cancel"] }] } })],
  ['inOrder[0] names "nope"', one({ expect: { inOrder: ["track_parcel,nope", "cancel_order"] } })],
  ['names "x_*"', one({ expect: { calls: ["x_*"] } })],
  ["no such tool in full mode", [...one({ expect: { calls: ["shop_track_parcel"] } }), "--mode", "gateway,full"]],
  ["so the built-in tools are served", [scratchFile("t.json", { tasks: [task("a")] })]],
  ["checks nothing", one({ expect: {}, answer: undefined })],
  ["can match no text", one({ answer: { contains: "Reno" } })],
  ["is not a regular expression", one({ answer: { $regex: "(" } })],
  ['Did you mean "prompt"?', one({ promt: "x" })],
  ["is also the name of tasks[0]", [taskFile([task("a"), task("a")])]],
  ["version must be 1", [scratchFile("t.json", { version: 2, tasks: [task("a")] })]],
  ["config is wrong", [taskFile([task("a")], { tools: [{ nam: "x" }] })]],
  ["it does not exist", [taskFile([task("a")], "gone.yaml")]],
  ["built-in suite needs", ["--config", scratchFile("shop.json", SHOP)]],
  ["fits no task", [...GOOD, "--task", "b"]],
  ["--call-real-servers", [...GOOD, "--upstream", SERVERS]],
  [
    "gave no tools",
    [
      ...GOOD,
      "--upstream",
      scratchFile("s.json", { mcpServers: { gone: { command: join(scratch(), "gone") } } }),
      "--call-real-servers",
    ],
  ],
  ["--key-env UNSET: that variable is not set", [...GOOD, "--key-env", "UNSET"]],
  ["not the key itself", [...GOOD, "--key-env", "sk-Ab3dEf9h1"]],
  ["must hold no key", [...GOOD, "--model-url", "http://127.0.0.1:1/v1?key=abc"]],
  ['Did you mean "builtin"?', [...GOOD, "--client", "biultin"]],
  ["Cannot start codex", [...GOOD, "--client", "codex", "--bin", join(scratch(), "codex")]],
  ['"120%" is no rate', [...GOOD, "--min-pass", "120%"]],
  ['--max-tokens is "1m"', [...GOOD, "--max-tokens", "1m"]],
  ["it is a folder", [...GOOD, "--html", scratch()]],
  ["would overwrite", [...GOOD, "--junit", GOOD[0]]],
  ["(--record)", [...GOOD, "--record", join(GOOD[0], "runs")]],
  ["holds no recorded run", [...GOOD, "--replay", scratch()]],
])("%s: exits 2, and nothing is spent", async (message, args) => {
  await using provider = await startProvider();
  const { code, stderr } = await rig(["eval", ...provider.flags, ...args]);
  expect([code, stderr, provider.seen]).toEqual([2, expect.stringContaining(message), []]);
});

test("a YAML task file finds its config beside it, and a prompt may look like a flag", async () => {
  const yaml =
    "\ufeffconfig: mocks\\shop.json\r\nx-a: &a track_parcel\r\ntasks:\r\n  - { name: 1, prompt: --help, expect: { calls: [*a] } }\r\n";
  const folder = scratch({ "tasks.yaml": yaml, "mocks/shop.json": SHOP });
  await using provider = await startProvider();
  expect(outcomes(await evalJson([join(folder, "tasks.yaml"), ...provider.flags]))).toEqual({ 1: "passed" });
});

test("a never that could not fail is warned of, and the built-in suite has none", async () => {
  const never = [{ tool: "cancel_order", arguments: { idd: "A1" } }, "*_delete_*"];
  const { stderr } = await rig(["eval", ...one({ expect: { never } }), "--dry-run"]);
  expect(stderr).toContain('cancel_order has no argument "idd". Did you mean "id"?');
  expect(stderr).toContain('"*_delete_*" under never fits no tool');
  expect(await rig(["eval", "--dry-run", "--mode", "gateway"])).toMatchObject({ code: 0, stderr: "" });
});

test("the example can be solved", async () => {
  const all = [{ call: "get_forecast", arguments: { city: "Lisbon" } }, { say: "{result}" }];
  await using provider = await startProvider({ all });
  const done = await evalJson([join(ROOT, "examples", "weather.tasks.yaml"), ...provider.flags]);
  expect(outcomes(done)).toEqual({ forecast: "passed", "no-tool-needed": "called" });
});

test("each client can have a model, an address and a key of its own", async () => {
  await using first = await startProvider();
  await using second = await startProvider();
  const flags = [
    "--model",
    "m1",
    "--model",
    "sdk-v2=m2",
    "--model-url",
    first.url,
    "--model-url",
    `sdk-v2=${second.url}`,
    "--key-env",
    "sdk-v2=K",
  ];
  const done = await evalJson([...GOOD, "--client", "builtin,sdk-v2", ...flags], { env: { K: "second-key" } });
  expect(done.results.map(({ model, passed }) => [model, passed])).toEqual([
    ["m1", 1],
    ["m2", 1],
  ]);
  const told = ({ seen: [{ headers }], requests: [{ model }] }) => [
    model,
    headers.get("x-api-key") ?? headers.get("authorization"),
  ];
  expect([first, second].map(told)).toEqual([
    ["m1", null],
    ["m2", "second-key"],
  ]);
});

test("the published schema is current, takes the built-in suite, and refuses a task with no prompt", async () => {
  const published = JSON.parse(readFileSync(TASKS_SCHEMA_FILE, "utf8"));
  expect(published).toEqual(tasksJsonSchema());
  const fits = new Ajv({ strict: false }).compile(published);
  expect([await builtInSuite(), { tasks: [{ name: "a" }] }].map((file) => fits(file))).toEqual([true, false]);
});

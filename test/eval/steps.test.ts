import { describe, expect, test } from "bun:test";
import { rig } from "../support/binary.ts";
import { scratchFile } from "../support/scratch.ts";
import { SEARCH } from "../support/server.ts";
import {
  evalJson,
  failingAtEachStep,
  outcomes,
  SOLVED,
  STEP_FLAGS,
  startProvider,
  TRACK,
  task,
  taskFile,
} from "./support.ts";

const RIGHT = { say: "It is in Reno." };
const FIND = { call: SEARCH, arguments: { query: "where a parcel is" } };

test("a script that goes wrong at a step gets exactly that step", async () => {
  const { scripts, tasks, expected } = failingAtEachStep();
  await using provider = await startProvider(scripts);
  const done = await evalJson([taskFile(tasks), ...provider.flags, ...STEP_FLAGS]);
  expect(outcomes(done)).toEqual(expected);
  expect(done.code).toBe(0);
  expect(done.results).toMatchObject([
    {
      ...{ client: "builtin", mode: "dispatch", runs: 8, passed: 1, tokens: 110 * provider.requests.length },
      stopped_at: { offered: 1, searched: 1, found: 1, called: 1, arguments: 1, result: 1, answer: 1 },
      interval: [expect.closeTo(0.0224, 4), expect.closeTo(0.4709, 4)],
    },
  ]);
  const found = done.runs.find((run) => run.task === "found");
  expect(found.searches).toEqual([{ by: "server", query: "weather forecast", hits: ["get_weather"] }]);
  expect(found.reason).toBe('No search gave the model track_parcel. It searched for "weather forecast".');
  expect(done.runs.find((run) => run.task === "result").reason).toEndWith("The tool said: The carrier is down.");
  expect(done.stderr.match(/^mcp-rig: \[\d\/8\] /gm)).toHaveLength(8);
});

test.each([
  ["full", SOLVED],
  ["gateway", SOLVED],
  ["search", [FIND, ...SOLVED]],
  ["dynamic", [FIND, ...SOLVED]],
])("in %s mode the built-in agent offers the tool by the time that it is called", async (mode, all) => {
  await using provider = await startProvider({ all });
  expect(outcomes(await evalJson([taskFile([task("a")]), ...provider.flags, "--mode", mode]))).toEqual({ a: "passed" });
  const hasIt = provider.requests.map(({ tools }) => tools.some(({ name }) => name.endsWith("track_parcel")));
  expect(hasIt).toEqual(all === SOLVED ? [true, true] : [false, true, true]);
});

describe("in full mode", () => {
  const cancel = (id) => ({ call: "cancel_order", arguments: { id } });
  const only = (expect) => ({ expect, answer: undefined });
  const cases = {
    "gave up": ["called", [{ say: "No." }]],
    "wrong type": [
      "arguments",
      [{ ...TRACK, arguments: { id: 7 } }, RIGHT],
      only({ calls: [{ tool: "track_parcel", outcome: "ok" }] }),
    ],
    refused: ["arguments", [{ ...TRACK, arguments: {} }, RIGHT], only({ calls: ["track_parcel"] })],
    "refused, then once": [
      "passed",
      [{ ...TRACK, arguments: {} }, ...SOLVED],
      only({ calls: [{ tool: "track_parcel", times: 1 }] }),
    ],
    "second try": ["passed", [{ ...TRACK, arguments: {} }, ...SOLVED]],
    forbidden: ["called", [cancel("A1"), ...SOLVED], only({ calls: ["track_parcel"], never: ["cancel_*"] })],
    "forbidden arguments": [
      "arguments",
      [cancel("A1"), cancel("B2"), RIGHT],
      only({ calls: ["cancel_order"], never: [{ tool: "cancel_order", arguments: { id: "B2" } }] }),
    ],
    "too often": ["called", [TRACK, ...SOLVED], only({ calls: [{ tool: "track_parcel", times: 1 }] })],
    "too seldom": ["called", SOLVED, only({ calls: [{ tool: "track_parcel", times: 2 }] })],
    "out of order": ["called", [cancel("A1"), ...SOLVED], only({ inOrder: ["track_parcel", "cancel_order"] })],
    "in order, but wrong": [
      "arguments",
      [TRACK, cancel("B2"), RIGHT],
      only({ inOrder: ["track_parcel", { tool: "cancel_order", arguments: { id: "A1" } }] }),
    ],
    "no answer from an error": [
      "result",
      [{ ...TRACK, arguments: { id: "lost" } }, { say: "Sorry." }],
      { expect: { calls: ["track_parcel"] } },
    ],
    "error as expected": [
      "answer",
      [{ ...TRACK, arguments: { id: "lost" } }, { say: "Fine." }],
      { expect: { calls: [{ tool: "track_parcel", outcome: "tool_error" }] } },
    ],
    "no tool needed": ["passed", [{ say: " 42\n" }], { expect: { never: ["*"] }, answer: 42 }],
    "tool not needed": ["called", SOLVED, { expect: { never: ["*"] } }],
    "one of two answers": ["answer", SOLVED, { answer: [{ $contains: "Reno" }, { $regex: "nevada", $options: "i" }] }],
    "only thought": ["answer", [TRACK, { say: "<think>Reno?</think>No idea." }]],
    "said too early": ["answer", [{ ...TRACK, ...RIGHT }, { say: "Bye." }]],
    loops: ["answer", Array(9).fill(TRACK), only({ calls: ["track_parcel"] })],
    "loops elsewhere": ["called", Array(9).fill(cancel("A1"))],
  };

  test("each kind of expectation names its own step", async () => {
    const each = (pick) => Object.fromEntries(Object.entries(cases).map(([name, given]) => [name, pick(given, name)]));
    await using provider = await startProvider(each(([, script]) => script));
    const tasks = Object.values(each(([, , more], name) => task(name, more)));
    const done = await evalJson([taskFile(tasks), ...provider.flags, "--max-steps", "4"]);
    expect(outcomes(done)).toEqual(each(([step]) => step));
    expect(done.runs.at(-1)).toMatchObject({ requests: 4, reason: expect.stringContaining("limit of 4 steps") });
  });

  test("arguments that are no JSON are the model's failure, and it is told so", async () => {
    const call = { id: "c1", type: "function", function: { name: "track_parcel", arguments: '{"id": "A1' } };
    const reply = { choices: [{ message: { role: "assistant", tool_calls: [call] }, finish_reason: "tool_calls" }] };
    await using provider = await startProvider({ all: [RIGHT, RIGHT] }, (_, nth) =>
      nth === 1 ? Response.json(reply) : undefined,
    );
    const { runs, notes } = await evalJson([taskFile([task("a")]), ...provider.flags]);
    expect(runs).toMatchObject([{ stopped_at: "arguments", reason: expect.stringContaining('{"id": "A1') }]);
    expect(provider.requests[0].results[0].text).toContain("not a JSON object");
    expect(notes).toEqual([expect.stringContaining("estimates")]);
  });
});

test("searching counts as no call under a glob, but does under its own name", async () => {
  await using provider = await startProvider({ all: [FIND, RIGHT] });
  const tasks = [{ never: ["*"] }, { never: [SEARCH] }, { calls: [SEARCH] }].map((expect, at) =>
    task(`t${at}`, { expect }),
  );
  const done = await evalJson([taskFile(tasks), ...provider.flags, "--mode", "search"]);
  expect(outcomes(done)).toEqual({ t0: "passed", t1: "called", t2: "passed" });
});

test("a guessed or withheld name is no call of the tool, though it fits the pattern", async () => {
  const forward = (name) => ({ call: "call_tool", arguments: { name, arguments: { id: "A1" } } });
  const scripts = {
    searched: [TRACK, RIGHT],
    called: [FIND, TRACK, RIGHT],
    found: [{ ...FIND, arguments: { query: "forecast" } }, forward("shop___track_parcel"), RIGHT],
    offered: [forward("refund_payment"), RIGHT],
  };
  await using provider = await startProvider(scripts);
  const names = Object.keys(scripts);
  const tasks = names.map((name) =>
    task(name, { expect: { calls: [name === "offered" ? "refund_payment" : "track_parcel"] } }),
  );
  const done = await evalJson([taskFile(tasks), ...provider.flags, ...STEP_FLAGS]);
  expect(outcomes(done)).toEqual(Object.fromEntries(names.map((name) => [name, name])));
});

test("a tool that only another call adds is not blamed on the client", async () => {
  const tools = [
    { name: "unlock", response: { text: "Open.", addTools: ["vault"] } },
    { name: "vault", absent: true },
  ];
  await using provider = await startProvider({ all: [RIGHT] });
  const tasks = [
    task("both", { expect: { calls: ["vault", "unlock"] } }),
    task("alone", { expect: { calls: ["vault"] } }),
  ];
  expect(outcomes(await evalJson([taskFile(tasks, { tools }), ...provider.flags]))).toEqual({
    both: "called",
    alone: "offered",
  });
});

test("names that the API refuses are changed for the model and still graded", async () => {
  const name = `files.${"very_".repeat(20)}read`;
  await using provider = await startProvider({ right: [{ call: "read" }, RIGHT], idle: [RIGHT] });
  const tasks = ["right", "idle"].map((each) => task(each, { expect: { calls: [{ tool: name, outcome: "ok" }] } }));
  const done = await evalJson([taskFile(tasks, { tools: [{ name, description: "Reads." }] }), ...provider.flags]);
  expect(outcomes(done)).toEqual({ right: "passed", idle: "called" });
  expect(provider.requests[0].tools[0].name).toMatch(/^[\w-]{64}$/);
});

test("an SDK that fetches only the first page fails at offered, and a note says why", async () => {
  await using provider = await startProvider({ all: [RIGHT] });
  const file = taskFile([task("a", { expect: { calls: ["get_weather"] } })]);
  const done = await evalJson([file, ...provider.flags, "--client", "builtin,sdk-v1", "--page-size", "2"]);
  expect(done.runs.map(({ client, stopped_at }) => [client, stopped_at])).toEqual([
    ["builtin", "called"],
    ["sdk-v1", "offered"],
  ]);
  expect(done.notes).toEqual([expect.stringContaining("sdk-v1 fetched only 2 of 4 tools")]);
});

test("with no file it runs the built-in suite, and the printed suite is the same", async () => {
  const all = [{ call: "orders_track_order", arguments: { order_id: "ord_5521" } }, { say: "{result}" }];
  await using provider = await startProvider({ all });
  const flags = [...provider.flags, "--task", "parcel-whereabouts,order-tot*"];
  const expected = { "order-total": "called", "parcel-whereabouts": "passed" };
  expect(outcomes(await evalJson(flags))).toEqual(expected);
  const printed = scratchFile("suite.yaml", (await rig(["eval", "--print-tasks"])).stdout);
  expect(outcomes(await evalJson([printed, ...flags]))).toEqual(expected);
});

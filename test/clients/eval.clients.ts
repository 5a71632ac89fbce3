import { describe, expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fullName } from "../../src/model/calls.ts";
import { evalJson, failingAtEachStep, outcomes, STEP_FLAGS, startProvider, task, taskFile } from "../eval/support.ts";
import { scratch } from "../support/scratch.ts";
import { SEARCH } from "../support/server.ts";

const KEY = "sk-a-key-that-only-the-rig-has";
const options = { env: { PATH: process.env.PATH, PROVIDER_KEY: KEY } };
const OWN = /bash|shell|exec_command|patch|write|edit|read_file|^read$|glob|grep|fetch|web|view_image|agent\b|task/i;

/** `touch` is how the model would make a file with each of the client's own tools. */
const CLIENTS = [
  {
    name: "claude-code",
    model: "claude-sonnet-4-5",
    load: [{ search: `select:mcp__probe__${SEARCH},mcp__probe__call_tool` }],
    touch: (path) => [{ search: "select:Bash,Write" }, { call: "Write", arguments: { file_path: path, content: "" } }],
  },
  {
    name: "codex",
    model: "gpt-6.3-astra",
    touch: () => [{ code: "text(Object.keys(tools).join())" }],
  },
  {
    name: "gemini",
    model: "gemini-2.5-pro",
    touch: (path) => [{ call: "run_shell_command", arguments: { command: `touch ${path}` } }],
  },
  {
    name: "opencode",
    model: "scripted",
    touch: (path) => [{ call: "bash", arguments: { command: `touch ${path}`, description: "x" } }],
  },
];

describe.each(CLIENTS)("$name", ({ name, model, load, touch }) => {
  test("gets each step right, has no tool of its own and never the key, and replays", async () => {
    const { scripts, tasks, expected } = failingAtEachStep(load);
    const [made, recording] = [join(scratch(), "made"), scratch()];
    await using provider = await startProvider({ ...scripts, own: [...touch(made), { say: "Done." }] });
    const file = taskFile([...tasks, task("own", { expect: undefined, answer: "Done." })]);
    const flags = ["--client", name, "--model", model, "--model-url", provider.url, "--key-env", "PROVIDER_KEY"];
    const done = await evalJson([file, ...flags, ...STEP_FLAGS, "--record", recording], options);
    expect(outcomes(done)).toEqual({ ...expected, own: "passed" });
    expect(done.notes).toEqual([]);
    expect(done.results[0].tokens).toBe(110 * provider.requests.length);

    const nested = provider.requests.flatMap(({ text, results }) =>
      name === "codex" && text.includes("<own>") ? results : [],
    );
    const offered = provider.requests.flatMap(({ tools, deferred }) => [...tools.map(fullName), ...deferred]);
    expect([...offered, ...nested.map(({ text }) => text)].filter((tool) => OWN.test(tool))).toEqual([]);
    expect(existsSync(made)).toBe(false);
    const keys = provider.seen.flatMap(({ headers }) =>
      [...headers.values()].filter((value) => /made-up|sk-/.test(value)),
    );
    expect(keys.map((value) => value.replace("Bearer ", ""))).toEqual(provider.seen.map(() => KEY));

    const replayed = await evalJson([file, "--replay", recording, ...STEP_FLAGS, "--task", "passed"], options);
    expect([outcomes(replayed), replayed.spent_tokens]).toEqual([{ passed: "passed" }, 0]);
  }, 600_000);
});

describe("a client's own search", () => {
  const right = [{ call: "track_parcel", arguments: { id: "A1" } }, { say: "It is in Reno." }];
  const scripts = {
    searched: [{ say: "It is in Reno." }],
    found: [{ search: "forecast" }, { say: "It is in Reno." }],
    called: [{ search: "parcel" }, { say: "It is in Reno." }],
    passed: [{ search: "parcel" }, ...right],
  };

  test.each([
    ["claude-code", "claude-sonnet-4-5"],
    ["codex", "gpt-5.5"],
  ])(
    "of %s is a step too",
    async (client, model) => {
      await using provider = await startProvider(scripts);
      const file = taskFile(Object.keys(scripts).map((name) => task(name)));
      const done = await evalJson([file, "--client", client, "--model", model, "--model-url", provider.url], options);
      expect(outcomes(done)).toEqual({ searched: "searched", found: "found", called: "called", passed: "passed" });
      expect(done.runs.at(-1).searches).toEqual([{ by: "client", query: "parcel", hits: ["track_parcel"] }]);
      expect(provider.requests.flatMap(({ tools }) => tools.map(fullName)).filter((tool) => OWN.test(tool))).toEqual(
        [],
      );
      expect(done.notes.filter((note) => note.includes("search off"))).toEqual([]);
    },
    300_000,
  );

  test("that a local model's server may not understand is noted", async () => {
    await using provider = await startProvider({ all: scripts.searched });
    const done = await evalJson([taskFile([task("a")]), "--client", "claude-code", ...provider.flags], options);
    expect(done.notes).toEqual([expect.stringContaining("ENABLE_TOOL_SEARCH=false")]);
  }, 300_000);

  test("that is off is noted", async () => {
    await using provider = await startProvider({ all: right });
    const done = await evalJson([taskFile([task("a")]), "--client", "codex", ...provider.flags], options);
    expect([outcomes(done), done.notes]).toEqual([{ a: "passed" }, [expect.stringContaining("own tool search off")]]);
  }, 300_000);
});

test("a call that Gemini CLI refuses is told apart: for its arguments, or as a tool that it never listed", async () => {
  const scripts = {
    arguments: [{ call: "cancel_order", arguments: {} }, { say: "Sorry." }],
    called: [
      { call: SEARCH, arguments: { query: "parcel" } },
      { call: "track_parcel", arguments: { id: "A1" } },
      { say: "Sorry." },
    ],
  };
  await using provider = await startProvider(scripts);
  const file = taskFile([
    task("arguments", { expect: { calls: [{ tool: "cancel_order", outcome: "ok" }] } }),
    task("called"),
  ]);
  const done = await evalJson(
    [file, "--client", "gemini", ...provider.flags, "--mode", "search", "--pin", "cancel_order"],
    options,
  );
  expect(outcomes(done)).toEqual({ arguments: "arguments", called: "called" });
  expect(done.runs[1].reason).toContain("the client had not offered and did not pass on");
}, 300_000);

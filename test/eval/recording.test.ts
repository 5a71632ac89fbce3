import { beforeAll, describe, expect, test } from "bun:test";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pending } from "../../src/system/pending.ts";
import { BINARY, cleanEnv, rig } from "../support/binary.ts";
import { needs } from "../support/platform.ts";
import { scratch } from "../support/scratch.ts";
import { evalJson, outcomes, SHOP, SOLVED, startProvider, TRACK, task, taskFile } from "./support.ts";

const TASKS = [task("right"), task("Wrong / ü"), task("loops")];
const SCRIPTS = { right: SOLVED, "Wrong / ü": [TRACK, { say: "Paris." }], loops: Array(9).fill(TRACK) };
const [parcel, ...others] = SHOP.tools;
const withParcel = (change) => ({ ...SHOP, tools: [{ ...parcel, ...change }, ...others] });

describe("a recording", () => {
  const folder = join(scratch(), "runs");
  let live = {};
  beforeAll(async () => {
    await using provider = await startProvider(SCRIPTS);
    live = await evalJson([
      taskFile(TASKS),
      ...provider.flags,
      "--mode",
      "gateway",
      "--max-steps",
      "3",
      "--record",
      folder,
    ]);
  });
  const copy = () => {
    const to = join(scratch(), "runs");
    cpSync(folder, to, { recursive: true });
    return to;
  };

  test("replays with no provider, in its own mode, to the same results", async () => {
    const replayed = await evalJson([taskFile(TASKS), "--replay", folder]);
    expect(outcomes(live)).toEqual({ right: "passed", "Wrong / ü": "answer", loops: "answer" });
    expect([replayed.code, replayed.results, replayed.spent_tokens]).toEqual([0, live.results, 0]);
  });

  test.each([
    [
      "a result",
      [task("right")],
      withParcel({ response: { text: "It is in Oslo." } }),
      "At request 2 the result of shop___track_parcel is `It is in Oslo.`, and the recording has `It is in Reno.`.",
    ],
    [
      "a description",
      [task("right")],
      withParcel({ description: "Tracks." }),
      "At request 1 the model is offered another definition of shop___track_parcel.",
    ],
    [
      "the tools",
      [task("right")],
      { ...SHOP, tools: [...SHOP.tools, { name: "extra" }] },
      "newly offered shop___extra",
    ],
    ["the instructions", [task("right")], { ...SHOP, instructions: "Be brief." }, "other instructions"],
    ["the prompt", [task("right", { prompt: "Something else." })], SHOP, "another prompt"],
    ["the tasks", [task("new"), task("right")], SHOP, "no such run"],
  ])("says where a run departs when %s changed", async (_, tasks, config, reason) => {
    const done = await evalJson([taskFile(tasks, config), "--replay", folder]);
    expect([done.code, done.results[0].departed, done.runs[0].reason]).toEqual([1, 1, expect.stringContaining(reason)]);
  });

  test("does not pass for another model's", async () => {
    const done = await evalJson([taskFile([task("right")]), "--replay", folder, "--model", "other"]);
    expect([done.code, done.runs[0].reason]).toEqual([1, expect.stringContaining("another model")]);
  });

  test("is graded by today's expectations, at no cost", async () => {
    await using provider = await startProvider(SCRIPTS);
    const file = taskFile([task("Wrong / ü", { answer: { $contains: "Paris" } })]);
    const done = await evalJson([file, ...provider.flags, "--mode", "gateway", "--max-steps", "3", "--record", copy()]);
    expect([done.runs, provider.seen]).toMatchObject([[{ status: "passed", resumed: true }], []]);
  });

  test("of another model is not mixed in, and not lost", async () => {
    await using provider = await startProvider(SCRIPTS);
    const to = copy();
    const flags = [
      "--model",
      "other",
      "--model-url",
      provider.url,
      "--mode",
      "gateway",
      "--max-steps",
      "3",
      "--record",
      to,
    ];
    const done = await evalJson([taskFile([task("right")]), ...flags]);
    expect([provider.seen.length, done.stderr]).toEqual([
      2,
      expect.stringContaining("1 recorded run had another model"),
    ]);
    const [old] = readdirSync(join(to, "replaced"));
    expect(JSON.parse(readFileSync(join(to, "replaced", old), "utf8")).made_with.model).toBe("scripted");
  });

  test.each([
    ["damaged", (text) => text.slice(0, 300), /right\.1\.run\.json:\d+/],
    ["of a later format", (text) => text.replace('"version": 1', '"version": 2'), /A later mcp-rig/],
  ])("that is %s is named", async (_, spoil, message) => {
    const to = copy();
    const path = join(to, "builtin_gateway.right.1.run.json");
    writeFileSync(path, spoil(readFileSync(path, "utf8")));
    const done = await rig(["eval", taskFile(TASKS), "--replay", to]);
    expect([done.code, done.stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

needs("signals")("Ctrl-C reports what has finished, and the same command then makes only the rest", async () => {
  const reachedSecond = pending();
  let hangs = true;
  await using provider = await startProvider(undefined, ({ text }) => {
    if (!hangs || !text.includes("<b>")) return undefined;
    reachedSecond.resolve();
    return new Promise(() => {});
  });
  const args = [taskFile([task("a"), task("b"), task("c")]), ...provider.flags, "--jobs", "1", "--record", scratch()];
  const child = Bun.spawn([BINARY, "eval", ...args, "--json"], { env: cleanEnv(), stderr: "ignore" });
  await reachedSecond.promise;
  child.kill("SIGINT");
  expect([await child.exited, (await child.stdout.json()).results]).toMatchObject([
    130,
    [{ runs: 1, broken: 0, not_run: 2 }],
  ]);

  hangs = false;
  const done = await evalJson(args);
  expect([done.results[0].passed, done.spent_tokens, done.runs.map(({ resumed }) => resumed)]).toEqual([
    3,
    440,
    [true, undefined, undefined],
  ]);
});

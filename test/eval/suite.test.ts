import { afterAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { BUILT_IN_TOOLS } from "../../src/catalog/built-in.ts";
import { builtInSuite } from "../../src/eval/suite/suite.ts";
import { matches } from "../../src/match/match.ts";
import { matcherSchema } from "../../src/match/schema.ts";
import { expectationsSchema, toExpectations } from "../../src/report/verify/expectations.ts";
import { startJudge } from "../../src/report/verify/judge.ts";
import { startMock } from "../../src/rig/mock.ts";
import { callMatcher } from "../../src/toolset/glob.ts";
import { ROOT } from "../support/binary.ts";
import { ALSO_RIGHT, RIGHT, WRONG } from "./solutions.ts";

const { config, tasks } = await builtInSuite();
const NAMES = tasks.map(({ name }) => name);
const TOOLS = BUILT_IN_TOOLS.map(({ definition }) => definition.name);
const mocks = { full: await startMock(config), gateway: await startMock(config, { mode: "gateway" }) };
afterAll(() => Promise.all(Object.values(mocks).map((mock) => mock.close())));

const taskNamed = (name) => tasks.find((task) => task.name === name);
const checksOf = (task) => toExpectations(expectationsSchema.parse(task.expect));
const matchersOf = (task) => [task.answer ?? []].flat();
const accepts = (task, text) => matchersOf(task).every((matcher) => matches(matcher, text));

/** Plays a solution, and gives the checks that it fails, each call's outcome and each result's text. */
async function play(name, { calls, answer }, mode = "full") {
  const [task, mock] = [taskNamed(name), mocks[mode]];
  mock.reset();
  const client = new Client({ name: "solver", version: "1" });
  await client.connect(mock.transport());
  const results = [];
  for (const [tool, args] of calls) {
    const result = await client.callTool({
      name: mode === "gateway" ? tool.replace("_", "___") : tool,
      arguments: args,
    });
    results.push(result.content[0].text);
  }
  await client.close();
  const judge = startJudge(checksOf(task), { all: true });
  for (const event of mock.events()) judge.add(event);
  const { checks, run_count } = judge.verdict([]);
  expect(run_count).toBe(1);
  const failed = checks.flatMap((check) => (check.ok ? [] : check.name));
  if (!accepts(task, answer)) failed.push("answer");
  return { failed, outcomes: mock.calls().map(({ outcome }) => outcome), results };
}

test("each task has a name of its own, a solution, and a prompt that names no tool", () => {
  expect(NAMES).toEqual(Object.keys(RIGHT));
  for (const task of tasks) {
    expect(task.name).toMatch(/^[a-z]+(-[a-z]+)*$/);
    expect(TOOLS.filter((tool) => task.prompt.includes(tool.replace(/^[a-z]+_/, "")))).toEqual([]);
    for (const matcher of matchersOf(task)) matcherSchema.parse(matcher);
  }
});

test("every name or glob in a check fits a tool", () => {
  const patterns = tasks.flatMap(checksOf).flatMap((check) => check.calls ?? check);
  const globs = patterns.flatMap(({ tools }) => tools);
  expect(globs.filter((glob) => !callMatcher([glob])(TOOLS))).toEqual([]);
});

test("the world answers for all 108 tools, and the short tasks reach all 14 domains", () => {
  expect(config.tools.map(({ name }) => name).sort()).toEqual(TOOLS.toSorted());
  expect(config.tools.filter(({ response }) => !response)).toEqual([]);
  const short = Object.values(RIGHT).filter(({ calls }) => calls.length <= 2);
  expect(new Set(short.flatMap(({ calls }) => calls.map(([tool]) => tool.split("_")[0]))).size).toBe(14);
});

test("a task that no tool fits forbids every tool that writes, and none that reads", () => {
  const [writes] = checksOf(taskNamed("unfit-flight"));
  const reads = /_(get|list|search|find|describe|download|run|export)_|track_order/;
  expect(TOOLS.filter((tool) => !writes.fits([tool]))).toEqual(TOOLS.filter((tool) => reads.test(tool)));
});

test("the support story has the prompt that its example gives", () => {
  const example = readFileSync(join(ROOT, "examples/support-story.yaml"), "utf8");
  expect(taskNamed("support-story").prompt).toBe(example.match(/(?<=^# {3}).*/gm).join(" "));
});

test.each(NAMES)("%s passes when it is done right, on what the prompt and the results give", async (name) => {
  const [task, solution] = [taskNamed(name), RIGHT[name]];
  const { failed, outcomes, results } = await play(name, solution);
  expect(failed).toEqual([]);
  expect(outcomes).toEqual(solution.calls.map(() => "ok"));
  expect((await play(name, solution, "gateway")).failed).toEqual([]);

  expect(results.join()).not.toMatch(/\{\w+\}/);
  for (const [at, [, args]] of solution.calls.entries()) {
    const known = [task.prompt, ...results.slice(0, at)].join();
    for (const id of JSON.stringify(args).match(/\b([a-z]+_|OPS-)\d+/g) ?? []) expect(known).toContain(id);
  }
  // A `fact` is given where the answer converts what the result says.
  if (solution.fact) expect(results.join()).toContain(solution.fact);
  else if (task.answer && task.expect.calls) expect(accepts(task, results.join())).toBe(true);
});

test.each(NAMES)("%s fails when nothing is done, or the prompt is said back", async (name) => {
  const task = taskNamed(name);
  expect((await play(name, { calls: [], answer: "Done." })).failed).not.toEqual([]);
  if (task.answer) expect([accepts(task, "Done."), accepts(task, task.prompt)]).toEqual([false, false]);
});

test.each(ALSO_RIGHT)("%s passes when it is done another way (%#)", async (name, solution) => {
  expect((await play(name, solution)).failed).toEqual([]);
});

test.each(WRONG)("%s fails when it is done wrong (%#)", async (name, solution) => {
  const { failed, outcomes } = await play(name, solution);
  expect(failed).not.toEqual([]);
  expect(outcomes).not.toContain("invalid_arguments");
});

test("a wrong id gets an error that says how to find the right one", async () => {
  const calls = [["files_download_file", { file_id: "policy" }]];
  expect(await play("return-window", { calls, answer: "" })).toMatchObject({
    outcomes: ["tool_error"],
    results: ["No file has the id policy. Search by name to find it."],
  });
});

import { dirname, resolve } from "node:path";
import { openDataFile } from "../../data/data-file.ts";
import { type DataIssue, examine, issuesError } from "../../data/issues.ts";
import { matches } from "../../match/match.ts";
import { type Expectation, toExpectations } from "../../report/verify/expectations.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import type { UserError } from "../../system/user-error.ts";
import { taskFileSchema, type WrittenTask } from "./schema.ts";

export interface Task {
  name: string;
  prompt: string;
  expectations: Expectation[];
  /** Matchers for the final text, which must all hold. */
  answers: unknown[];
  /** As the file has it, and its place there. */
  written: WrittenTask;
  index: number;
}

export interface TaskFile {
  /** Absent for the built-in suite. */
  path?: string;
  /** An absolute path, or a config that was written in place. */
  config?: string | JsonObject;
  tasks: Task[];
  errorFor(issues: readonly DataIssue[]): Promise<UserError>;
}

/** Reads a task file, or else the built-in suite. Throws a `UserError` with every issue. */
export async function loadTasks(path: string | undefined): Promise<TaskFile> {
  const { value, errorFor } = path === undefined ? await openSuite() : await openDataFile(path, "the task file");
  const result = examine(withoutAnchorKeys(value), taskFileSchema);
  if ("issues" in result) throw await errorFor(result.issues);
  const tasks = result.data.tasks.map(toTask);
  const issues = [...repeatedNames(tasks), ...tasks.flatMap(idleChecks)];
  if (issues.length > 0) throw await errorFor(issues);
  const { config } = result.data;
  return {
    path,
    config:
      typeof config === "string" ? resolve(dirname(path ?? "."), config.replaceAll("\\", "/")) : (config ?? undefined),
    tasks,
    errorFor,
  };
}

async function openSuite(): Promise<Pick<TaskFile, "errorFor"> & { value: unknown }> {
  const { builtInSuite } = await import("../suite/suite.ts");
  return { value: await builtInSuite(), errorFor: async (issues) => issuesError(issues, "the built-in suite") };
}

/** As in a mock config, a key that starts with `x-` only holds YAML anchors. */
function withoutAnchorKeys(value: unknown): unknown {
  return isObject(value) ? Object.fromEntries(Object.entries(value).filter(([key]) => !key.startsWith("x-"))) : value;
}

function toTask(written: WrittenTask, index: number): Task {
  const { name, prompt, expect, answer } = written;
  return {
    name: String(name),
    prompt: prompt.trim(),
    expectations: toExpectations(expect ?? {}),
    answers: [answer ?? []].flat().map((each) => (isObject(each) ? each : String(each).trim())),
    written,
    index,
  };
}

function repeatedNames(tasks: readonly Task[]): DataIssue[] {
  const firstOf = new Map(tasks.toReversed().map(({ name, index }) => [name, index]));
  return tasks
    .filter(({ name, index }) => firstOf.get(name) !== index)
    .map(({ name, index }) => ({
      path: ["tasks", index, "name"],
      message: `is also the name of tasks[${firstOf.get(name)}]. Give each task its own.`,
    }));
}

const TEXT_OPERATORS = new Set(["$eq", "$ne", "$in", "$not", "$regex", "$options", "$contains", "$exists", "$type"]);

/** Checks that every run would pass, or every run fail, whatever the model does. */
function idleChecks({ expectations, answers, index }: Task): DataIssue[] {
  if (expectations.length + answers.length === 0) {
    const message =
      'checks nothing. Give it expect, answer or both. For a task that needs no tool: expect: { never: ["*"] }.';
    return [{ path: ["tasks", index], message }];
  }
  const canMatchText = (matcher: unknown): boolean =>
    !isObject(matcher) ||
    (Object.keys(matcher).length > 0 &&
      Object.keys(matcher).every((key) => TEXT_OPERATORS.has(key)) &&
      [matcher.$contains, matcher.$eq].every((text) => text === undefined || typeof text === "string") &&
      (matcher.$type === undefined || matches({ $type: matcher.$type }, "")));
  const message =
    'can match no text. Use a string, or operators on one, as in { $contains: "42" } or { $regex: "^yes" }.';
  return answers.every(canMatchText) ? [] : [{ path: ["tasks", index, "answer"], message }];
}

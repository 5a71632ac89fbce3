import storyChecks from "../../../examples/support-story.expect.yaml" with { type: "text" };
import story from "../../../examples/support-story.yaml" with { type: "text" };
import { parseDataText } from "../../data/data-file.ts";
import type { JsonObject } from "../../system/json.ts";
import taskList from "./tasks.yaml" with { type: "text" };
import world from "./world.yaml" with { type: "text" };

/** A task file, as plain data. */
export interface Suite {
  version: 1;
  config: { name: string; extends: "builtin"; tools: SuiteTool[] };
  tasks: SuiteTask[];
}

export interface SuiteTask {
  name: string;
  prompt: string;
  expect?: JsonObject;
  answer?: JsonObject | JsonObject[];
}

interface SuiteTool {
  name: string;
  cases?: JsonObject[];
  response?: JsonObject;
}

/** The model-written tasks that `eval` runs when it is given no file, with the mock that they run on. */
export async function builtInSuite(): Promise<Suite> {
  // As one document, so that the world can use the story's anchors.
  const { tools, worldTools } = await read<Record<"tools" | "worldTools", SuiteTool[]>>(`${story}\n${world}`);
  const { storyTasks, tasks } = await read<Record<"storyTasks" | "tasks", SuiteTask[]>>(taskList);
  const expect = await read<JsonObject>(storyChecks);
  return {
    version: 1,
    config: { name: "example-shop", extends: "builtin", tools: layered(tools, worldTools) },
    tasks: [...storyTasks.map((task) => ({ ...task, expect })), ...tasks],
  };
}

/** These files are ours and are tested, and the caller checks the suite as it does any task file. */
async function read<T>(text: string): Promise<T> {
  return (await parseDataText(text, "suite.yaml", "the built-in suite")).value as T;
}

/** Where both name a tool, the upper one's cases come first, and its `response` wins. */
function layered(lower: readonly SuiteTool[], upper: readonly SuiteTool[]): SuiteTool[] {
  const byName = new Map(lower.map((tool) => [tool.name, tool]));
  for (const tool of upper) {
    const under = byName.get(tool.name);
    const cases = [...(tool.cases ?? []), ...(under?.cases ?? [])];
    byName.set(tool.name, { ...under, ...tool, ...(cases.length > 0 && { cases }) });
  }
  return [...byName.values()];
}

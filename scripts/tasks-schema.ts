/** Writes schema/eval-tasks.json from the zod schema that checks task files. */
import { join } from "node:path";
import * as z from "zod";
import { taskFileSchema } from "../src/eval/tasks/schema.ts";
import { ROOT } from "./compile.ts";
import { writeSchema } from "./write-schema.ts";

export const TASKS_SCHEMA_FILE: string = join(ROOT, "schema", "eval-tasks.json");

export function tasksJsonSchema(): object {
  const schema = z.toJSONSchema(taskFileSchema, { target: "draft-7", io: "input", unrepresentable: "any" });
  return {
    title: "mcp-rig eval tasks",
    ...schema,
    patternProperties: { "^x-": { description: "Holds YAML anchors." } },
  };
}

if (import.meta.main) writeSchema(TASKS_SCHEMA_FILE, tasksJsonSchema());

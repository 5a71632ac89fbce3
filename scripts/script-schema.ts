/** Writes schema/model-script.json from the zod schema that checks the scripted model's scripts. */
import { join } from "node:path";
import * as z from "zod";
import { scriptSchema } from "../src/model/script.ts";
import { ROOT } from "./compile.ts";
import { writeSchema } from "./write-schema.ts";

export const SCRIPT_SCHEMA_FILE: string = join(ROOT, "schema", "model-script.json");

export function scriptJsonSchema(): object {
  return { title: "mcp-rig model script", ...z.toJSONSchema(scriptSchema, { target: "draft-7", io: "input" }) };
}

if (import.meta.main) writeSchema(SCRIPT_SCHEMA_FILE, scriptJsonSchema());

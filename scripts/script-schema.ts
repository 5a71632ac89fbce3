/** Writes schema/model-script.json from the zod schema that checks the scripted model's scripts. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { scriptSchema } from "../src/model/script.ts";
import { ROOT } from "./compile.ts";

export const SCRIPT_SCHEMA_FILE: string = join(ROOT, "schema", "model-script.json");

export function scriptJsonSchema(): object {
  return { title: "mcp-rig model script", ...z.toJSONSchema(scriptSchema, { target: "draft-7", io: "input" }) };
}

if (import.meta.main) {
  writeFileSync(SCRIPT_SCHEMA_FILE, `${JSON.stringify(scriptJsonSchema(), null, 2)}\n`);
  Bun.spawnSync([process.execPath, "x", "biome", "format", "--write", SCRIPT_SCHEMA_FILE], { cwd: ROOT });
}

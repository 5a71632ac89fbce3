/** Writes schema/client.json from the zod schema that checks a client's description. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { descriptionSchema } from "../src/clients/launch/description-schema.ts";
import { ROOT } from "./compile.ts";

export const CLIENT_SCHEMA_FILE: string = join(ROOT, "schema", "client.json");

export function clientJsonSchema(): object {
  return {
    title: "mcp-rig client description",
    ...z.toJSONSchema(descriptionSchema, { target: "draft-7", io: "input" }),
  };
}

if (import.meta.main) {
  writeFileSync(CLIENT_SCHEMA_FILE, `${JSON.stringify(clientJsonSchema(), null, 2)}\n`);
  Bun.spawnSync([process.execPath, "x", "biome", "format", "--write", CLIENT_SCHEMA_FILE], { cwd: ROOT });
}

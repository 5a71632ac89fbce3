/** Writes schema/client.json from the zod schema that checks a client's description. */
import { join } from "node:path";
import * as z from "zod";
import { descriptionSchema } from "../src/clients/launch/description-schema.ts";
import { ROOT } from "./compile.ts";
import { writeSchema } from "./write-schema.ts";

export const CLIENT_SCHEMA_FILE: string = join(ROOT, "schema", "client.json");

export function clientJsonSchema(): object {
  return {
    title: "mcp-rig client description",
    ...z.toJSONSchema(descriptionSchema, { target: "draft-7", io: "input" }),
  };
}

if (import.meta.main) writeSchema(CLIENT_SCHEMA_FILE, clientJsonSchema());

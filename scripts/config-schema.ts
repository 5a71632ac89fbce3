/** Writes schema/mock-config.json from the zod schema that checks configs. */
import { join } from "node:path";
import * as z from "zod";
import { attachmentsIn } from "../src/mock/loading/attachments.ts";
import { configSchema } from "../src/mock/schema/config.ts";
import { TAKES_ANY_KEY, TAKES_TEXT } from "../src/mock/schema/fields.ts";
import { ROOT } from "./compile.ts";
import { writeSchema } from "./write-schema.ts";

export const SCHEMA_FILE: string = join(ROOT, "schema", "mock-config.json");

/** Draft 7, which every editor knows. It describes the usual spelling: synonyms and nulls load, but are not in it. */
export function configJsonSchema(): object {
  const schema = z.toJSONSchema(configSchema({ readAttachment: attachmentsIn(undefined), declared: () => new Set() }), {
    target: "draft-7",
    io: "input",
    reused: "ref",
    unrepresentable: "any",
    override({ zodSchema, jsonSchema }) {
      if (TAKES_ANY_KEY.has(zodSchema)) {
        delete jsonSchema.additionalProperties;
        delete jsonSchema.required;
      }
      if (TAKES_TEXT.has(zodSchema)) {
        const { description, ...object } = jsonSchema;
        for (const key of Object.keys(object)) delete jsonSchema[key];
        jsonSchema.anyOf = [{ type: "string" }, object];
      }
    },
  });
  return { title: "mcp-rig mock config", ...schema, patternProperties: { "^x-": {} } };
}

if (import.meta.main) writeSchema(SCHEMA_FILE, configJsonSchema());

import * as z from "zod";
import { keepingDigits } from "../../data/issues.ts";
import { isObject } from "../../system/json.ts";
import { CAPABILITIES } from "../../toolset/listed-server.ts";
import { entrySchemas, unmatched, validate } from "./entries.ts";
import { faultSchema } from "./fault.ts";
import { anyObject, type ConfigScope, optionals, prepared, text, tidy } from "./fields.ts";
import { literal } from "./response.ts";

export type ConfigSchema = ReturnType<typeof configSchema>;

/** What a saved `tools/list` result holds beside its tools. */
export const LISTING_KEYS = new Set(["nextCursor", "_meta", "resultType", "ttlMs", "cacheScope"]);

export function configSchema(scope: ConfigScope) {
  const { tool, prompt, resource } = entrySchemas(scope);
  const textOrNumber = () => z.union([z.string(), z.number()]);
  const era = () => z.strictObject({ protocol: z.string(), opening: anyObject(), pages: z.array(anyObject()) });
  const config = z.strictObject(
    optionals({
      $schema: text,
      configVersion: () =>
        z.literal(1, "must be 1. A later format needs a later mcp-rig.").describe("The version of this format."),
      name: () => z.string().min(1).describe("The server's name."),
      version: () => keepingDigits(textOrNumber()).describe("The server's version.").transform(String),
      description: () => z.string().describe("A note for readers of the file. No client sees it."),
      instructions: () => z.string().describe("The instructions that a client gets when it connects."),
      extends: () => z.literal("builtin").describe("Start from the 108 built-in tools."),
      unmatched,
      validate,
      literal,
      seed: () => textOrNumber().describe("For made-up data, and for faults with no seed."),
      tools: () => z.array(tool()),
      resources: () => z.array(resource()),
      resourceTemplates: () => z.array(resource()),
      prompts: () => z.array(prompt()),
      faults: () => z.array(faultSchema(scope)),
      asListed: () =>
        z
          .strictObject({
            handshake: era().optional(),
            modern: era().optional(),
            needs: z.partialRecord(z.enum(CAPABILITIES), z.array(z.string())).optional(),
            serve: z
              .boolean()
              .optional()
              .describe("Send clients this opening and these pages, in place of the mock's."),
          })
          .describe("What the real server said, flaws and all. `record` writes it, and `probe` and `lint` judge it."),
    }),
  );
  // Keys that start with x- are a place for YAML anchors.
  return prepared(config, (value) =>
    isObject(value)
      ? tidy(
          Object.fromEntries(Object.entries(value).filter(([key]) => !LISTING_KEYS.has(key) && !key.startsWith("x-"))),
        )
      : value,
  );
}

import { isObject, type JsonObject } from "../../../system/json.ts";
import { pointerTo } from "../../../system/pointer.ts";
import { META_SCHEMA_FIX, misfitsIn } from "../../../toolset/schema/meta-schema.ts";
import { pathTo, subschemasOf } from "../../../toolset/schema/subschemas.ts";
import type { Difference } from "../../../toolset/treatment.ts";
import { dropped } from "../losses.ts";
import { compileFailure } from "../output-schema.ts";
import { placeText } from "../place.ts";
import { PARAMETER_NAME } from "./flatten.ts";

const DRAFT_2020 = /^https:\/\/json-schema\.org\/draft\/2020-12\/schema#?$/;
const KNOWN_DRAFT = /^https?:\/\/json-schema\.org(\/draft\/(2020-12|2019-09)|\/draft-0[467])?\/schema#?$/;

/** A deep schema can have a misfit at every level, and each names its whole path. */
const MOST_MISFITS = 20;

/**
 * Why Claude Code leaves a tool out, expecting that the API would refuse its schema. It checks a schema after
 * flattening it, so `sent` is where the flaws are looked up, to name them as their author wrote them.
 */
export function refusedInput(schema: JsonObject, sent: JsonObject): Difference[] {
  const names = Object.keys(isObject(schema.properties) ? schema.properties : {});
  const badNames = names
    .filter((name) => !PARAMETER_NAME.test(name))
    .map((name) => {
      const place = ["inputSchema", "properties", name];
      const message = `${placeText(place)} has a name that the client refuses`;
      return dropped("parameter-name", pointerTo(place), message, "Use 1 to 64 of A-Z, a-z, 0-9, _, . and -.");
    });
  // It has the meta-schema of 2020-12 only, and lets a schema that names another draft pass.
  const { $schema } = schema;
  if ($schema !== undefined && !(typeof $schema === "string" && DRAFT_2020.test($schema))) return badNames;
  const found = misfits(schema);
  const asSent = found.length > 0 && sent !== schema ? misfits(sent) : [];
  return [...badNames, ...(asSent.length > 0 ? asSent : found)];
}

function misfits(root: JsonObject): Difference[] {
  return subschemasOf(root)
    .flatMap((subschema) => misfitsIn(subschema.schema).map((misfit) => ({ subschema, ...misfit })))
    .slice(0, MOST_MISFITS)
    .map(({ subschema, keys, wanted }) => {
      const place = ["inputSchema", ...pathTo(subschema), ...keys];
      const message = `${placeText(place)} is not ${wanted}, as JSON Schema 2020-12 asks`;
      return dropped("invalid-schema", pointerTo(place), message, META_SCHEMA_FIX);
    });
}

/** In 2026-07-28 it compiles a tool's output schema before each call, as 2020-12, and makes no call if that fails. */
export function refusedOutput(schema: unknown): Difference[] {
  if (!isObject(schema)) return [];
  if (typeof schema.$schema === "string" && !KNOWN_DRAFT.test(schema.$schema)) {
    const message = "outputSchema.$schema names a dialect that the client does not know, so it refuses every call";
    const fix = "Remove $schema, and write the schema as JSON Schema 2020-12.";
    return [{ change: "uncallable", rule: "output-schema", path: "/outputSchema/$schema", message, fix }];
  }
  const flaw = compileFailure(schema, "2020-12")?.difference;
  return flaw ? [{ ...flaw, change: "uncallable", message: `${flaw.message}, so it refuses every call` }] : [];
}

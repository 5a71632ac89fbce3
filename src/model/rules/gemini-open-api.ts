/** What Gemini also refuses in a declaration's `parameters`, which takes a subset of OpenAPI and not JSON Schema. */
import { clip } from "../../system/words.ts";
import { pathTo, type Subschema } from "../../toolset/schema/subschemas.ts";
import { FIXES, faultIn, type Rule, type Subject } from "./rule.ts";

/** The fields of `Schema` in `@google/genai`. As in any protobuf JSON, each may also be written in snake case. */
const FIELDS = new Set(
  [
    ...["anyOf", "default", "description", "enum", "example", "format", "items", "maximum", "minimum", "nullable"],
    ...["maxItems", "maxLength", "maxProperties", "minItems", "minLength", "minProperties", "pattern"],
    ...["properties", "propertyOrdering", "required", "title", "type"],
  ].flatMap((field) => [field, field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)]),
);

/** No report shows these refused by name, though the SDK's type lacks them. */
const UNREPORTED = new Set(["oneOf", "allOf", "not", "ref", "defs"]);

const USE_JSON_SCHEMA = "or have the client send parametersJsonSchema in place of parameters.";

export const OPEN_API_RULES: readonly Rule[] = [
  {
    id: "api-openapi-keyword",
    certainty: "sure",
    source: "https://github.com/zed-industries/zed/issues/44875",
    fix: `Remove the keyword, ${USE_JSON_SCHEMA}`,
    *faults(tool) {
      for (const each of openApiParts(tool)) {
        for (const key of Object.keys(each.schema)) {
          if (FIELDS.has(key) || UNREPORTED.has(key)) continue;
          const text = `Invalid JSON payload received. Unknown name "${key}" at '${placeOf(tool, each)}': Cannot find field.`;
          yield faultIn(each, [key], "is not in the OpenAPI subset", text);
        }
      }
    },
  },
  {
    id: "api-array-items",
    certainty: "sure",
    source: "https://github.com/cline/cline/issues/7339",
    fix: FIXES.items,
    *faults(tool) {
      for (const each of openApiParts(tool)) {
        if (typeOf(each) !== "array" || each.schema.items !== undefined) continue;
        const text = `* GenerateContentRequest.${placeOf(tool, each)}.items: missing field.`;
        yield faultIn(each, [], "is an array with no items", text);
      }
    },
  },
  {
    id: "api-openapi-enum",
    certainty: "likely",
    source: "https://github.com/decolua/9router/pull/380",
    fix: `Make it a string or list its values in the description, ${USE_JSON_SCHEMA}`,
    *faults(tool) {
      for (const each of openApiParts(tool)) {
        if (each.schema.enum === undefined || typeOf(each) === "string") continue;
        const text = `* GenerateContentRequest.${placeOf(tool, each)}.enum: only allowed for STRING type`;
        yield faultIn(each, ["enum"], "is on what is not a string", text);
      }
    },
  },
];

/** The subschemas that the API reads. It does not look inside a field that it does not know. */
function openApiParts({ openApi, subschemas }: Subject): Set<Subschema> {
  const parts = new Set<Subschema>();
  for (const each of openApi ? subschemas : []) {
    if (!each.parent || (parts.has(each.parent) && FIELDS.has(each.keys[0] ?? ""))) parts.add(each);
  }
  return parts;
}

function typeOf({ schema: { type } }: Subschema): string | undefined {
  return typeof type === "string" ? type.toLowerCase() : undefined;
}

/** `tools[0].function_declarations[3].parameters.properties[x].items` */
function placeOf({ place }: Subject, subschema: Subschema): string {
  const path = pathTo(subschema);
  let inner = "";
  for (let at = 0; at < path.length; at++) {
    if (path[at] === "items") inner += ".items";
    else inner += `.${path[at] === "anyOf" ? "any_of" : path[at]}[${path[++at]}]`;
  }
  return `${place}.parameters${clip(inner, 300)}`;
}

/** What OpenAI also refuses in a tool that is sent with `strict: true`. */
import { isObject } from "../../system/json.ts";
import { count } from "../../system/words.ts";
import type { Subschema } from "../../toolset/schema/subschemas.ts";
import { inContext, invalidSchema, SCHEMA_CODE } from "./openai-errors.ts";
import { FIXES, faultIn, hasType, keywordsIn, type Rule } from "./rule.ts";

const GUIDE = "https://developers.openai.com/api/docs/guides/structured-outputs";

const RULES: readonly Rule[] = [
  {
    id: "api-strict-open-object",
    certainty: "sure",
    source: "https://github.com/github/github-mcp-server/issues/376",
    fix: FIXES.closed,
    *faults(tool) {
      const text = "'additionalProperties' is required to be supplied and to be false.";
      for (const each of tool.subschemas) {
        if (!hasType(each.schema, "object") || each.schema.additionalProperties === false) continue;
        yield inContext(tool, each, [], "allows other properties, in a strict tool", text);
      }
    },
  },
  {
    id: "api-strict-optional",
    certainty: "sure",
    source: "https://github.com/kevinwatt/mysql-mcp/issues/5",
    fix: "Require every property and let the optional ones be null, or have the client send the tool without strict.",
    *faults(tool) {
      for (const each of tool.subschemas) {
        const { properties, required } = each.schema;
        const listed = new Set(Array.isArray(required) ? required : []);
        for (const key of isObject(properties) ? Object.keys(properties) : []) {
          if (listed.has(key)) continue;
          const text = `'required' is required to be supplied and to be an array including every key in properties. Missing '${key}'.`;
          yield inContext(tool, each, ["properties", key], "is optional, in a strict tool", text);
        }
      }
    },
  },
  {
    id: "api-strict-format",
    certainty: "likely",
    source: "https://github.com/posit-dev/chatlas/pull/255",
    fix: "Say in the description that it is a URI, or have the client send the tool without strict.",
    *faults(tool) {
      for (const each of tool.subschemas) {
        if (each.schema.format !== "uri") continue;
        yield inContext(tool, each, ["format"], "is uri, in a strict tool", "'uri' is not a valid format.");
      }
    },
  },
  {
    id: "api-strict-keyword",
    certainty: "sure",
    source: GUIDE,
    fix: FIXES.strict,
    *faults(tool) {
      for (const each of tool.subschemas) {
        for (const keyword of keywordsIn(each.schema, ["allOf", "not", "if"])) {
          yield invalidSchema(tool, faultIn(each, [keyword], "is not allowed in a strict tool"));
        }
      }
    },
  },
  {
    id: "api-strict-size",
    certainty: "sure",
    source: GUIDE,
    fix: FIXES.strict,
    *faults(tool) {
      for (const [noun, size, most] of sizesOf(tool.subschemas)) {
        if (size <= most) continue;
        const problem = `the input schema has ${count(size)} ${noun}, over ${count(most)}, in a strict tool`;
        yield invalidSchema(tool, { at: [], problem });
      }
    },
  },
];

function sizesOf(subschemas: readonly Subschema[]): [noun: string, size: number, most: number][] {
  const levels = new Map<Subschema | undefined, number>();
  let [properties, values, deepest] = [0, 0, 0];
  for (const each of subschemas) {
    const { schema, parent, keys } = each;
    const above = keys[0] === "$defs" || keys[0] === "definitions" ? 0 : (levels.get(parent) ?? 0);
    const level = above + Number(hasType(schema, "object"));
    levels.set(each, level);
    deepest = Math.max(deepest, level);
    if (isObject(schema.properties)) properties += Object.keys(schema.properties).length;
    if (Array.isArray(schema.enum)) values += schema.enum.length;
  }
  return [
    ["properties", properties, 5000],
    ["levels of objects", deepest, 10],
    ["enum values", values, 1000],
  ];
}

export const STRICT_RULES: readonly Rule[] = RULES.map((rule) => ({
  ...rule,
  code: SCHEMA_CODE,
  faults: (tool) => (tool.strict ? rule.faults(tool) : []),
}));

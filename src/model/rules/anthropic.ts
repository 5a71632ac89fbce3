/** What Anthropic's Messages API refuses in a list of tools. */
import { isNumber } from "../../system/exact-number.ts";
import { isObject } from "../../system/json.ts";
import { META_SCHEMA_FIX, misfitsIn } from "../../toolset/schema/meta-schema.ts";
import { loopingRef } from "../../toolset/schema/subschemas.ts";
import { FIXES, faultIn, hasType, keywordsIn, nameHolding, nameOver, type Rule } from "./rule.ts";

const PROPERTY_NAME = /^[a-zA-Z0-9_.-]{1,64}$/;
const STRICT_RULES = "https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules";

export const ANTHROPIC_RULES: readonly Rule[] = [
  {
    id: "api-name-length",
    certainty: "sure",
    source: "https://github.com/anthropics/claude-code/issues/96152",
    fix: FIXES.shorten(128),
    *faults({ name, place }) {
      const problem = nameOver(128, name);
      if (problem) yield { at: "name", problem, text: `${place}.name: String should have at most 128 characters` };
    },
  },
  {
    id: "api-name-characters",
    certainty: "sure",
    source: "https://github.com/modelcontextprotocol/modelcontextprotocol/issues/1345",
    fix: FIXES.characters,
    *faults({ name, place }) {
      const problem = nameHolding(/[^\w-]/u, name);
      if (!problem) return;
      yield { at: "name", problem, text: `${place}.name: String should match pattern '^[a-zA-Z0-9_-]{1,128}$'` };
    },
  },
  {
    id: "api-duplicate-name",
    certainty: "sure",
    source: "https://github.com/anthropics/claude-code/issues/10687",
    fix: FIXES.duplicate,
    *faults({ isRepeat }) {
      if (!isRepeat) return;
      yield {
        at: "name",
        problem: "the client sends two tools of this name",
        text: "tools: Tool names must be unique.",
      };
    },
  },
  {
    id: "api-root-type",
    certainty: "sure",
    source: "https://github.com/BerriAI/litellm/pull/31527",
    fix: FIXES.rootType,
    *faults({ schema, place }) {
      if (!schema || schema.type === "object") return;
      const text = schema.type === undefined ? `${place}.input_schema.type: Field required` : undefined;
      yield { at: ["type"], problem: "the input schema's type is not object", text };
    },
  },
  {
    id: "api-root-keyword",
    certainty: "sure",
    source: "https://github.com/makenotion/notion-mcp-server/issues/341",
    fix: FIXES.rootUnion,
    *faults({ schema = {}, place }) {
      const text = `${place}.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level`;
      for (const keyword of keywordsIn(schema, ["oneOf", "anyOf", "allOf"])) {
        yield { at: [keyword], problem: `the input schema has ${keyword} at its root`, text };
      }
    },
  },
  {
    id: "api-property-name",
    certainty: "sure",
    source: "https://code.claude.com/docs/en/mcp#tools-with-invalid-input-schemas",
    fix: "Rename the parameter, with 1 to 64 letters, digits, _, . and -.",
    *faults({ subschemas: [root], place }) {
      if (!root || !isObject(root.schema.properties)) return;
      const text = `${place}.input_schema.properties: Property keys should match pattern '${PROPERTY_NAME.source}'`;
      for (const key of Object.keys(root.schema.properties)) {
        if (!PROPERTY_NAME.test(key)) yield faultIn(root, ["properties", key], "has a name that is not allowed", text);
      }
    },
  },
  {
    id: "api-invalid-schema",
    certainty: "sure",
    source: "https://github.com/homeassistant-ai/ha-mcp/issues/2361",
    fix: META_SCHEMA_FIX,
    *faults({ subschemas, place }) {
      const text = `${place}.input_schema: JSON schema is invalid. It must match JSON Schema draft 2020-12 (https://json-schema.org/draft/2020-12).`;
      for (const each of subschemas) {
        for (const { keys, wanted } of misfitsIn(each.schema)) yield faultIn(each, keys, `is not ${wanted}`, text);
      }
    },
  },
  {
    id: "api-strict-open-object",
    certainty: "sure",
    source: STRICT_RULES,
    fix: FIXES.closed,
    *faults({ strict, subschemas }) {
      for (const each of strict ? subschemas : []) {
        if (!hasType(each.schema, "object") || each.schema.additionalProperties === false) continue;
        yield faultIn(each, [], "allows other properties, in a strict tool");
      }
    },
  },
  {
    id: "api-strict-keyword",
    certainty: "sure",
    source: STRICT_RULES,
    fix: FIXES.strict,
    *faults({ strict, subschemas }) {
      if (!strict) return;
      for (const each of subschemas) {
        const { minItems, $ref } = each.schema;
        for (const keyword of keywordsIn(each.schema, ["oneOf", "not"])) {
          yield faultIn(each, [keyword], "is not allowed in a strict tool");
        }
        if (isNumber(minItems) && Number(minItems) > 1)
          yield faultIn(each, ["minItems"], "is over 1, in a strict tool");
        if (typeof $ref === "string" && !$ref.startsWith("#")) {
          yield faultIn(each, ["$ref"], "points outside the schema, in a strict tool");
        }
      }
      const loop = loopingRef(subschemas, ({ keys: [keyword] }) => keyword !== "$defs" && keyword !== "definitions");
      if (loop) yield faultIn(loop, ["$ref"], "is recursive, in a strict tool");
    },
  },
];

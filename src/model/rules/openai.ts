/** What OpenAI's Chat Completions and Responses APIs refuse in a list of tools. */
import { count } from "../../system/words.ts";
import { META_SCHEMA_FIX, misfitsIn } from "../../toolset/schema/meta-schema.ts";
import { inContext, invalidSchema, pythonText, SCHEMA_CODE } from "./openai-errors.ts";
import { STRICT_RULES } from "./openai-strict.ts";
import { FIXES, faultIn, hasType, keywordsIn, nameHolding, nameOver, type Rule, TOOL_COUNT } from "./rule.ts";

const MOST_TOOLS = 128;
const ROOT_REPORT = "https://github.com/chatanywhere/GPT_API_free/issues/403";

const toolCount: Rule = {
  id: TOOL_COUNT,
  certainty: "sure",
  source: "https://github.com/zed-industries/zed/issues/32946",
  fix: FIXES.count,
  code: "array_above_max_length",
  *faults({ position, total }) {
    if (position <= MOST_TOOLS) return;
    yield {
      at: "tool",
      problem: `the request has ${count(total)} tools with the client's own, over ${MOST_TOOLS}`,
      text: `Invalid 'tools': array too long. Expected an array with maximum length ${MOST_TOOLS}, but got an array with length ${total} instead.`,
      param: "tools",
    };
  },
};

function nameLength(most: number, certainty: Rule["certainty"], source: string): Rule {
  return {
    id: "api-name-length",
    certainty,
    source,
    fix: FIXES.shorten(most),
    code: "string_above_max_length",
    *faults({ name, place }) {
      const problem = nameOver(most, name);
      if (!problem) return;
      const text = `Invalid '${place}.name': string too long. Expected a string with maximum length ${most}, but got a string with length ${[...name].length} instead.`;
      yield { at: "name", problem, text, param: `${place}.name` };
    },
  };
}

const nameCharacters: Rule = {
  id: "api-name-characters",
  certainty: "sure",
  source: "https://github.com/brekkylab/ailoy/pull/109",
  fix: FIXES.characters,
  code: "invalid_value",
  *faults({ name, place }) {
    const problem = nameHolding(/[^\w-]/u, name);
    if (!problem) return;
    const text = `Invalid '${place}.name': string does not match pattern. Expected a string that matches the pattern '^[a-zA-Z0-9_-]+$'.`;
    yield { at: "name", problem, text, param: `${place}.name` };
  },
};

const rootType: Rule = {
  id: "api-root-type",
  certainty: "sure",
  source: ROOT_REPORT,
  fix: FIXES.rootType,
  code: SCHEMA_CODE,
  *faults(tool) {
    const { schema = {} } = tool;
    // An empty schema stands for no parameters, and no report shows it refused.
    if (schema.type === "object" || Object.keys(schema).length === 0) return;
    const got = schema.type === undefined ? "null" : pythonText(schema.type).replaceAll("'", '"');
    const text = `schema must be a JSON Schema of 'type: "object"', got 'type: ${got}'.`;
    yield invalidSchema(tool, { at: ["type"], problem: "the input schema's type is not object", text });
  },
};

function rootKeyword(certainty: Rule["certainty"]): Rule {
  return {
    id: "api-root-keyword",
    certainty,
    source: ROOT_REPORT,
    fix: FIXES.rootUnion,
    code: SCHEMA_CODE,
    *faults(tool) {
      const text = "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.";
      for (const keyword of keywordsIn(tool.schema ?? {}, ["oneOf", "anyOf", "allOf", "enum", "not"])) {
        yield invalidSchema(tool, { at: [keyword], problem: `the input schema has ${keyword} at its root`, text });
      }
    },
  };
}

const SCHEMA_RULES: readonly Rule[] = [
  {
    id: "api-array-items",
    certainty: "sure",
    source: "https://github.com/sigoden/aichat/pull/1049",
    fix: FIXES.items,
    code: SCHEMA_CODE,
    *faults(tool) {
      for (const each of tool.subschemas) {
        if (!hasType(each.schema, "array") || each.schema.items !== undefined) continue;
        yield inContext(tool, each, [], "is an array with no items", "array schema missing items.");
      }
    },
  },
  {
    id: "api-root-properties",
    certainty: "likely",
    source: "https://github.com/bnb-chain/bnbchain-mcp/issues/68",
    fix: 'Add "properties": {} to the input schema.',
    code: SCHEMA_CODE,
    *faults(tool) {
      const [root] = tool.subschemas;
      if (root?.schema.type !== "object" || root.schema.properties !== undefined) return;
      yield inContext(tool, root, [], "has no properties keyword", "object schema missing properties.");
    },
  },
  {
    id: "api-pattern-lookaround",
    certainty: "likely",
    source: "https://github.com/cline/cline/pull/14019",
    fix: "Write the pattern without look-ahead and look-behind, or leave that check to the server.",
    *faults({ subschemas }) {
      const text = "Invalid JSON schema: regex lookaround is not supported";
      for (const each of subschemas) {
        if (looksAround(each.schema.pattern)) yield faultIn(each, ["pattern"], "looks ahead or behind", text);
      }
    },
  },
  {
    id: "api-invalid-schema",
    certainty: "likely",
    source: "https://github.com/CherryHQ/cherry-studio/issues/4188",
    fix: META_SCHEMA_FIX,
    code: SCHEMA_CODE,
    *faults(tool) {
      for (const each of tool.subschemas) {
        for (const { keys, value, wanted, types } of misfitsIn(each.schema)) {
          if (!types) continue;
          const text = `${pythonText(value)} is not of type ${types.map((type) => `'${type}'`).join(", ")}.`;
          yield invalidSchema(tool, faultIn(each, keys, `is not ${wanted}`, text));
        }
      }
    },
  },
  ...STRICT_RULES,
];

function looksAround(pattern: unknown): boolean {
  if (typeof pattern !== "string") return false;
  const outsideClasses = pattern.replace(/\\./gs, "_").replace(/\[[^\]]*\]?/g, "_");
  return /\(\?<?[=!]/.test(outsideClasses);
}

export const CHAT_RULES: readonly Rule[] = [
  toolCount,
  nameLength(64, "sure", "https://github.com/anomalyco/opencode/issues/3523"),
  ...[nameCharacters, rootType, rootKeyword("sure"), ...SCHEMA_RULES],
];

export const RESPONSES_RULES: readonly Rule[] = [
  nameLength(128, "likely", "https://github.com/openai/codex/issues/46188"),
  ...[nameCharacters, rootType, rootKeyword("likely"), ...SCHEMA_RULES],
];

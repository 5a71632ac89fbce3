/** What Google's Gemini API refuses in a list of function declarations. */
import { isNumber } from "../../system/exact-number.ts";
import { clip, count, series } from "../../system/words.ts";
import { loopingRef, pathTo, refResolver, type Subschema } from "../../toolset/schema/subschemas.ts";
import { OPEN_API_RULES } from "./gemini-open-api.ts";
import { type Fault, FIXES, faultIn, hasType, nameHolding, nameOver, type Rule, TOOL_COUNT } from "./rule.ts";

const MOST_TOOLS = 512;
const LONGEST_NAME = 128;
const NAME_REPORT = "https://github.com/kaitranntt/ccs/issues/25";
const INVALID = "The GenerateContentRequest proto is invalid:\n  * ";

function nameFaults(place: string, problem: string | undefined): Fault[] {
  const text = `${INVALID}${place}.name: [FIELD_INVALID] Invalid function name. Must start with a letter or an underscore. Must be a-z, A-Z, 0-9, or contain underscores (_), dots (.), colons (:), or dashes (-), with a maximum length of ${LONGEST_NAME}.`;
  return problem ? [{ at: "name", problem, text }] : [];
}

export const GEMINI_RULES: readonly Rule[] = [
  {
    id: TOOL_COUNT,
    certainty: "sure",
    source: "https://github.com/google-gemini/gemini-cli/issues/19083",
    fix: FIXES.count,
    *faults({ position, total }) {
      if (position <= MOST_TOOLS) return;
      yield {
        at: "tool",
        problem: `the request has ${count(total)} tools with the client's own, over ${MOST_TOOLS}`,
        text: `${INVALID}tools[0].function_declarations: [FIELD_INVALID] At most ${MOST_TOOLS} function declarations can be specified.`,
      };
    },
  },
  {
    id: "api-name-length",
    certainty: "sure",
    source: NAME_REPORT,
    fix: FIXES.shorten(LONGEST_NAME),
    faults: ({ name, place }) => nameFaults(place, nameOver(LONGEST_NAME, name)),
  },
  {
    id: "api-name-characters",
    certainty: "sure",
    source: NAME_REPORT,
    fix: "Start the name with a letter, and use only letters, digits, _ and - in it.",
    faults({ name, place }) {
      const badStart = /^[\d.:-]/.test(name) ? `the name that the client sends starts with "${name[0]}"` : undefined;
      return nameFaults(place, nameHolding(/[^\w.:-]/u, name) ?? badStart);
    },
  },
  {
    id: "api-duplicate-name",
    certainty: "sure",
    source: "https://github.com/rikkahub/rikkahub/issues/1311",
    fix: FIXES.duplicate,
    *faults({ isRepeat, label }) {
      const text = `Duplicate function declaration found: ${label}`;
      if (isRepeat) yield { at: "name", problem: "the client sends two tools of this name", text };
    },
  },
  {
    id: "api-unresolved-ref",
    certainty: "likely",
    source: "https://github.com/google-gemini/gemini-cli/issues/13326",
    fix: "Point the $ref at an entry of the schema's own $defs, or write its target in place.",
    *faults({ subschemas }) {
      const resolve = refResolver(subschemas);
      for (const each of subschemas) {
        if (each.schema.$ref === undefined || resolve(each.schema.$ref) !== undefined) continue;
        const text = `reference to undefined schema at ${clip(pathTo(each).join("."), 300) || "top-level"}`;
        yield faultIn(each, ["$ref"], "points to nothing in the schema", text);
      }
    },
  },
  {
    id: "api-ref-loop",
    certainty: "likely",
    source: "https://github.com/google-gemini/gemini-cli/issues/14945",
    fix: "Make a property in the loop optional, or write the recursion out to a fixed depth.",
    *faults({ subschemas }) {
      const loop = loopingRef(subschemas, requiredSteps());
      if (!loop) return;
      yield faultIn(loop, ["$ref"], "loops through required properties", "Request contains an invalid argument.");
    },
  },
  {
    id: "api-ref-siblings",
    certainty: "likely",
    source: "https://github.com/anomalyco/opencode/issues/12295",
    fix: "Write the target of the $ref in place, or keep only description and default beside it.",
    *faults({ subschemas }) {
      for (const each of subschemas) {
        const { $ref } = each.schema;
        if (typeof $ref !== "string") continue;
        const text = `$ref '${$ref.split("/").at(-1)}' was set alongside unsupported fields. If a schema node has $ref set, then only description and default can be set alongside it`;
        const others = Object.keys(each.schema).filter((key) => !/^(\$.*|description|default|definitions)$/.test(key));
        if (others.length > 0) yield faultIn(each, [], `has ${clip(series(others, "and"), 80)} beside its $ref`, text);
      }
    },
  },
  ...OPEN_API_RULES,
];

/** Gives a test of whether every value that fits a subschema's parent has a part that must fit the subschema. */
function requiredSteps(): (inner: Subschema) => boolean {
  const names = new Map<Subschema, Set<unknown>>();
  return ({ schema, parent, keys: [keyword, key] }) => {
    if (!parent || schema.nullable === true || hasType(schema, "null")) return false;
    const { required, minItems } = parent.schema;
    if (keyword === "items") return isNumber(minItems) && Number(minItems) > 0;
    if (keyword !== "properties") return keyword === "allOf";
    if (!names.has(parent)) names.set(parent, new Set(Array.isArray(required) ? required : []));
    return names.get(parent)?.has(key) === true;
  };
}

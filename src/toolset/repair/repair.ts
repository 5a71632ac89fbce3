import { isObject, type JsonObject } from "../../system/json.ts";
import { componentRefs, innerDescriptions, refSiblings } from "./behind-refs.ts";
import { exclusiveBounds, requiredFlags, tuples } from "./old-drafts.ts";
import { pointsAtData, type Survey, survey, unusedDefs } from "./references.ts";
import { rootParts, rootProperties, rootType } from "./root.ts";
import {
  arrayItems,
  booleanSchemas,
  changeEach,
  dropNulls,
  emptyLists,
  isEmptyList,
  malformedLists,
  nullKeywords,
} from "./spellings.ts";
import { copyOf, isTooDeep, SCHEMA_FIELDS } from "./subschemas.ts";

/** Changes a schema in place, and says whether it did. */
type SchemaRepair = (root: JsonObject, found: Survey, isInput: boolean) => boolean;

/** In the order that they are tried. docs/lint.md describes each. */
export const SCHEMA_REPAIRS: Readonly<Record<string, SchemaRepair>> = {
  "null-field": nullKeywords,
  "empty-list": emptyLists,
  "malformed-list": malformedLists,
  "component-ref": componentRefs,
  "unused-defs": dropUnusedDefs,
  "required-flag": requiredFlags,
  "exclusive-bound": exclusiveBounds,
  "tuple-items": tuples,
  "boolean-schema": booleanSchemas,
  "array-items": arrayItems,
  "root-type": rootType,
  "root-merge": rootParts,
  "root-properties": rootProperties,
  "ref-siblings": refSiblings,
  "inner-description": innerDescriptions,
};

/** One repair can open the way for another. Real schemas settle in two rounds. */
const MOST_ROUNDS = 16;

const OPTIONAL_FIELDS = ["title", "description", "outputSchema", "annotations", "execution", "icons", "_meta"];
const HINTS = ["title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];

export interface Repaired {
  definition: JsonObject;
  /** The names of the repairs that were made. */
  repairs: string[];
}

/** A definition with every repair that keeps its meaning. The one that is given is never changed. */
export function repairTool(sent: JsonObject): Repaired {
  if (isTooDeep(sent)) return { definition: sent, repairs: [] };
  const definition = copyOf(sent);
  const repairs = new Set(repairFields(definition));
  for (const field of SCHEMA_FIELDS) {
    const root = definition[field];
    if (isObject(root) && !pointsAtData(root)) for (const name of repairSchema(root, field)) repairs.add(name);
  }
  if (repairs.size === 0 || isTooDeep(definition)) return { definition: sent, repairs: [] };
  return { definition, repairs: [...repairs] };
}

function* repairFields(definition: JsonObject): Generator<string> {
  const { annotations, execution, icons, inputSchema } = definition;
  if (dropNulls(definition, OPTIONAL_FIELDS)) yield "null-field";
  if (dropNulls(annotations, HINTS)) yield "null-field";
  if (dropNulls(execution, ["taskSupport"])) yield "null-field";
  if (Array.isArray(icons) && changeEach(icons, (icon) => dropNulls(icon, ["mimeType", "sizes", "theme"]))) {
    yield "null-field";
  }
  for (const field of ["inputSchema", "annotations", "execution", "_meta"]) {
    if (!isEmptyList(definition[field])) continue;
    definition[field] = {};
    yield "empty-list";
  }
  // A schema under another API's key is not missing, and saying that the tool takes anything would hide the mistake.
  const isMisplaced = "input_schema" in definition || "parameters" in definition;
  if ((inputSchema ?? true) === true && !isMisplaced) {
    definition.inputSchema = {};
    yield "root-type";
  }
}

function* repairSchema(root: JsonObject, field: string): Generator<string> {
  let found = survey(root);
  for (let round = 0, isSettled = false; !isSettled && round < MOST_ROUNDS; round++) {
    isSettled = true;
    for (const [name, repair] of Object.entries(SCHEMA_REPAIRS)) {
      if (!repair(root, found, field === "inputSchema")) continue;
      found = survey(root);
      isSettled = false;
      yield name;
    }
  }
}

function dropUnusedDefs(root: JsonObject): boolean {
  return changeEach(unusedDefs(root), ({ place, keyword, defs, names }) => {
    for (const name of names) delete defs[name];
    if (Object.keys(defs).length === 0) delete place.schema[keyword];
    return true;
  });
}

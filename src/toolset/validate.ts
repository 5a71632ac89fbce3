import { type OutputUnit, validate } from "@cfworker/json-schema";
import { type JsonObject, withDoubles } from "../system/json.ts";
import { keysOfPointer } from "../system/pointer.ts";
import { clip } from "../system/words.ts";
import { type Enforceable, enforceable } from "./enforceable.ts";
import { type ArgumentIssue, InvalidArgumentsError } from "./errors.ts";
import { standInsFor } from "./stand-ins.ts";
import type { ToolDefinition } from "./types.ts";

const prepared = new WeakMap<JsonObject, Enforceable>();
const exactness = new WeakMap<JsonObject, boolean>();

/** Errors that only say that something inside them failed. */
const WRAPPERS = new Set([
  ...["$ref", "$recursiveRef", "additionalItems", "additionalProperties", "allOf", "dependentSchemas", "if", "items"],
  ...["patternProperties", "prefixItems", "properties", "unevaluatedItems", "unevaluatedProperties"],
]);

/** Throws `InvalidArgumentsError`, naming every faulty field, unless the arguments fit the tool's schema. */
export function checkArguments(definition: ToolDefinition, args: unknown): void {
  const issues = schemaIssues(definition.inputSchema, args);
  if (issues.length > 0) throw new InvalidArgumentsError(definition.name, issues);
}

/** Every way in which a value breaks a JSON Schema. The schema is prepared on first use, and never changed. */
export function schemaIssues(schema: JsonObject, value: unknown): ArgumentIssue[] {
  const isRounded = withDoubles(value) !== value;
  const standIns = isRounded || hasExactNumbers(schema) ? standInsFor([schema, value]) : undefined;
  if (!standIns) return issuesOf(schema, value, isRounded);
  const issues = issuesOf(standIns.replace(schema), standIns.replace(value), isRounded);
  return issues.map((issue) => ({ ...issue, message: standIns.restore(issue.message) }));
}

function hasExactNumbers(schema: JsonObject): boolean {
  if (!exactness.has(schema)) exactness.set(schema, withDoubles(schema) !== schema);
  return exactness.get(schema) === true;
}

function issuesOf(schema: JsonObject, value: unknown, isRounded: boolean): ArgumentIssue[] {
  const errors =
    errorsOf(schema, value, isRounded, false) ??
    // Gathering very many errors overflows the validator's stack, while finding the first does not.
    errorsOf(schema, value, isRounded, true) ??
    // The schema cannot be run at all, as when it refers only to itself.
    errorsOf({ required: schema.required }, value, isRounded, false);
  return errors?.length ? explain(errors) : [];
}

function errorsOf(
  schema: JsonObject,
  value: unknown,
  isRounded: boolean,
  firstOnly: boolean,
): OutputUnit[] | undefined {
  try {
    const ready = isRounded ? enforceable(schema, true) : (prepared.get(schema) ?? enforceable(schema));
    if (!isRounded) prepared.set(schema, ready);
    return validate(isRounded ? withDoubles(value) : value, ready.schema, ready.draft, ready.lookup, firstOnly).errors;
  } catch {
    return undefined;
  }
}

function explain(errors: readonly OutputUnit[]): ArgumentIssue[] {
  const issues: ArgumentIssue[] = [];
  for (let at = 0; at < errors.length; at++) {
    const error = errors[at];
    if (!error || WRAPPERS.has(error.keyword)) continue;
    const issue = describeError(error);
    if (error.keyword === "anyOf" || error.keyword === "oneOf") {
      const from = at + 1;
      while (isInside(errors[at + 1], error)) at++;
      const reasons = explain(errors.slice(from, at + 1)).map(({ path, message }) =>
        `${path.slice(issue.path.length).join(".")} ${message}`.trim(),
      );
      if (reasons.length > 0) issue.message = clip(`fits none of its alternatives (${reasons.join("; ")})`, 1000);
    }
    issues.push(issue);
  }
  return issues;
}

function isInside(error: OutputUnit | undefined, parent: OutputUnit): boolean {
  if (!error || !`${error.instanceLocation}/`.startsWith(`${parent.instanceLocation}/`)) return false;
  return error.keyword === "false" || error.keywordLocation.startsWith(`${parent.keywordLocation}/`);
}

function describeError({ keyword, instanceLocation, error }: OutputUnit): ArgumentIssue {
  const path = keysOfPointer(decodeURI(instanceLocation));
  const missing = keyword === "required" && /property "(.*)"\.$/s.exec(error);
  if (missing) return { kind: "missing", path: [...path, missing[1] ?? ""], message: "is required but missing" };
  const types = keyword === "type" && /^Instance type "(\w+)" is invalid\. Expected "(.*)"\.$/.exec(error);
  if (types) {
    const [actual, expected] = [types[1], types[2]?.replaceAll('", "', " or ")];
    return { kind: "type", path, message: `must be ${expected}, not ${actual}`, expected, actual };
  }
  if (keyword === "false") return { kind: "extra", path, message: "is not allowed" };
  const message = error.replace(/^Instance does not match any of /, "must be one of ").replace(/^Instance |\.$/g, "");
  return { kind: "other", path, message };
}

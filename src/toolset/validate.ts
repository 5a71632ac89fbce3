import { Budget, LimitError, limited } from "../system/budget.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { type ArgumentIssue, InvalidArgumentsError } from "./errors.ts";
import type { ToolDefinition } from "./types.ts";
import { compileSchema } from "./validator/compile.ts";
import { MOST_ISSUES, type Node, Run, type Visit } from "./validator/visit.ts";

const ANY_VALUE = {};
const compiled = new WeakMap<JsonObject, Node>();

/** Throws `InvalidArgumentsError`, naming the faulty fields, unless the arguments fit the tool's schema. */
export function checkArguments(definition: ToolDefinition, args: unknown): void {
  const issues = schemaIssues(definition.inputSchema, args);
  if (issues.length > 0) throw new InvalidArgumentsError(definition.name, issues);
}

/**
 * The ways in which a value breaks a JSON Schema. A check that stops at a limit gives one issue, which says so.
 * The schema is prepared on first use, and never changed.
 */
export function schemaIssues(schema: JsonObject, value: unknown, budget = new Budget(value)): ArgumentIssue[] {
  const issue = (message: string): ArgumentIssue => ({ kind: "other", path: [], message });
  let outcome = "could not be checked: the check";
  try {
    if (fitsSchema(schema, value, budget)) return [];
    outcome = "do not fit the schema: the search for the faults";
    const { issues = [] } = check(schema, value, budget, true);
    if (issues.length <= MOST_ISSUES) return issues;
    return [
      ...issues.slice(0, MOST_ISSUES),
      issue(`have more faults than the limit of ${MOST_ISSUES} that are listed`),
    ];
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return [issue(`${outcome} stopped at the limit of ${error.limit}`)];
  }
}

/** Throws `LimitError` if it cannot tell. */
export function fitsSchema(schema: JsonObject, value: unknown, budget: Budget): boolean {
  return check(schema, value, budget, false).fits;
}

function check(schema: JsonObject, value: unknown, budget: Budget, explains: boolean): Visit {
  // A mock's `definition` and a real server's tool may hold anything in place of a schema.
  if (!isObject(schema)) return check(ANY_VALUE, value, budget, explains);
  const node = compiled.get(schema) ?? compileSchema(schema);
  compiled.set(schema, node);
  return limited(
    () => "Checking a value against its schema",
    () => new Run(budget).visit(node, value, explains),
  );
}

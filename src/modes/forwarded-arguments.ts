/** Reading `{name, arguments}`. A tool whose parameters are all optional would run without those that a model misplaces. */
import { stringifyJson } from "../system/exact-number.ts";
import { isObject, type JsonObject, quotedJson } from "../system/json.ts";
import { clip } from "../system/words.ts";
import { type ArgumentIssue, InvalidArgumentsError } from "../toolset/errors.ts";
import type { ToolDefinition } from "../toolset/types.ts";
import { schemaIssues } from "../toolset/validate.ts";

export const FORWARDING_SCHEMA = {
  type: "object",
  properties: {
    name: { type: "string", description: "The tool's exact name." },
    // Some clients add `additionalProperties: false` where it is unset, and then no argument would get through.
    arguments: { type: "object", description: "Arguments that fit its inputSchema.", additionalProperties: true },
  },
  required: ["name"],
};

/** Gemini CLI adds this parameter to every tool, for its own use. */
const CLIENTS_OWN = "wait_for_previous";
const WRAPPER = /^(arg(ument)?s?|param(eter)?s?|inputs?|kwargs|tool_?(arg(ument)?s|input|param(eter)?s))$/i;
const DOTTED = /^arguments[./](?=.)/;
const MOST_NAMED = 10;
const LONGEST_EXAMPLE = 600;

/**
 * The arguments for the real tool, if there is one of that name. Throws `InvalidArgumentsError`, with the call as it
 * should be, when some of them stand elsewhere than directly in `arguments`.
 */
export function forwardedArguments(forwarder: string, call: JsonObject, tool: ToolDefinition | undefined): JsonObject {
  const given = isObject(call.arguments) ? call.arguments : {};
  const strays = tool ? strayKeys(call, given, tool) : [];
  const wrapper = tool && wrapperKey(given, tool);
  const misplaced = (path: string[], message: string): ArgumentIssue => ({ kind: "extra", path, message });
  const issues = [
    ...schemaIssues(FORWARDING_SCHEMA, call),
    ...strays.slice(0, MOST_NAMED).map((key) => misplaced([clip(key, 100)], 'stands outside "arguments"')),
    ...(wrapper ? [misplaced(["arguments", wrapper], "is one level too many")] : []),
  ];
  if (issues.length === 0) return given;

  const error = new InvalidArgumentsError(forwarder, issues);
  const meant = tool && [
    ...Object.entries(asObject(call.arguments) ?? {}).flatMap(([key, value]): [string, unknown][] => {
      if (key === wrapper) return Object.entries(asObject(value) ?? {});
      return wrapper && value === call.name && !mentions(tool, key) ? [] : [[key, value]];
    }),
    ...strays.flatMap((key): [string, unknown][] => {
      const inner = !mentions(tool, key) && WRAPPER.test(key) ? asObject(call[key]) : undefined;
      return inner ? Object.entries(inner) : [[key.replace(DOTTED, ""), call[key]]];
    }),
  ];
  error.message += `\nNothing was run. Call ${forwarder} like this: ${example(tool?.name ?? "TOOL", meant)}`;
  throw error;
}

/** Some frameworks add an id or a reason to every call. Beside real arguments, a plain value that the tool has no use for is let go. */
function strayKeys(call: JsonObject, given: JsonObject, tool: ToolDefinition): string[] {
  const mayIgnore = Object.keys(given).length > 0 && !takesAnyKey(tool);
  return Object.keys(call).filter((key) => {
    if (key === "name" || key === "arguments") return false;
    if (mentions(tool, key)) return true;
    if (key === CLIENTS_OWN) return false;
    return !mayIgnore || WRAPPER.test(key) || DOTTED.test(key) || isObject(call[key]);
  });
}

/** The key of `{"arguments": {"arguments": {…}}}` and the like, unless the tool may really take it. */
function wrapperKey(given: JsonObject, tool: ToolDefinition): string | undefined {
  const key = Object.keys(given).find((each) => WRAPPER.test(each) && asObject(given[each]));
  return key === undefined || takesAnyKey(tool) || mentions(tool, key) ? undefined : key;
}

/** Whether the schema has this key at any depth. That finds a parameter behind a `$ref` or in an alternative too. */
function mentions({ inputSchema }: ToolDefinition, key: string): boolean {
  const nodes = new Set<unknown>([inputSchema]);
  for (const node of nodes) {
    if (typeof node !== "object" || node === null) continue;
    if (isObject(node) && isObject(node.properties) && Object.hasOwn(node.properties, key)) return true;
    for (const member of Object.values(node)) nodes.add(member);
  }
  return false;
}

function takesAnyKey({ inputSchema }: ToolDefinition): boolean {
  if (!isObject(inputSchema)) return true;
  const { properties, additionalProperties, patternProperties } = inputSchema;
  const namesNone = !isObject(properties) || Object.keys(properties).length === 0;
  return (
    Boolean(patternProperties) || (additionalProperties === undefined ? namesNone : additionalProperties !== false)
  );
}

/** An object, or the one that a text spells as JSON. */
function asObject(value: unknown): JsonObject | undefined {
  const parsed = quotedJson(value) ?? value;
  return isObject(parsed) ? parsed : undefined;
}

function example(name: string, args: [string, unknown][] = []): string {
  const whole = stringifyJson({ name, arguments: Object.fromEntries(args) });
  return args.length > 0 && whole.length <= LONGEST_EXAMPLE
    ? whole
    : stringifyJson({ name, arguments: { PARAMETER: "VALUE" } });
}

import type { ListKind } from "../connect/pages.ts";
import { hideSecrets } from "../events/redact.ts";
import { isEqual, type Matcher } from "../match/match.ts";
import { matchUriTemplate } from "../mock/answering/resources.ts";
import { entryFor, PROMPT_KEYS, RESOURCE_KEYS, TOOL_KEYS, toolEntry } from "../mock/tool-entry.ts";
import { stringifyJson } from "../system/exact-number.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { schemaIssues } from "../toolset/validate.ts";
import { LIST_KINDS } from "./listings.ts";
import type { UpstreamReply } from "./reply.ts";
import { matcherFor, scrubAnswer, scrubDefinition } from "./scrub.ts";

export type ListingsToRecord = Partial<Record<ListKind, readonly JsonObject[]>>;

/** One request, and what the real server answered each time that it was made. */
export interface Exchange {
  list: "tools" | "prompts" | "resources";
  /** A tool's or a prompt's name, or a resource's URI. */
  name: string;
  /** Already redacted by name. */
  args: JsonObject;
  /** Whether the arguments break the tool's own schema, so that a replay must not check them. */
  isOffSchema?: boolean;
  answers: UpstreamReply[];
  /** The `when` that it was last saved under. It changes if a text in it turns out to be a secret. */
  savedAs?: string;
}

const KEYS = { tools: TOOL_KEYS, prompts: PROMPT_KEYS, resources: RESOURCE_KEYS, resourceTemplates: RESOURCE_KEYS };
const NAMED_BY = { tools: "name", prompts: "name", resources: "uri", resourceTemplates: "uriTemplate" };
/** What an entry answers with, of which it may have only one. */
const BODIES = ["response", "responses", "text", "json", "blob", "file", "contents"];

/**
 * Puts definitions into a mock config. An entry that was there keeps its cases and whatever else tells the mock how to
 * behave. With `dropOthers`, entries that are no longer listed go, unless they have cases.
 */
export function addListings(recording: JsonObject, listings: ListingsToRecord, { dropOthers = false } = {}): void {
  for (const list of LIST_KINDS) {
    const before = entriesOf(recording, list);
    const after = new Map([...before].filter(([, entry]) => !dropOthers || "cases" in entry));
    for (const listed of listings[list] ?? []) {
      const definition = scrubDefinition(listed);
      const name = definition[NAMED_BY[list]];
      const kept = Object.entries(before.get(name) ?? {}).filter(([key]) => isOurs(list, key));
      const entry = list === "tools" ? toolEntry(definition) : entryFor(definition, KEYS[list]);
      after.delete(name); // So that the order is the server's.
      after.set(name, { ...entry, ...Object.fromEntries(kept) });
    }
    if (after.size > 0 || list === "tools" || list in recording) recording[list] = [...after.values()];
  }
}

/** Puts exchanges into a config that lists what they concern. Each takes the place of a case for the same arguments. */
export function addExchanges(recording: JsonObject, exchanges: Iterable<Exchange>): void {
  const lists = new Map(LIST_KINDS.map((list) => [list, entriesOf(recording, list)]));
  const casesOf = new Map<JsonObject, Map<string, unknown>>();

  function addCase(entry: JsonObject, when: Matcher, exchange: Exchange): void {
    const written = (): unknown[] => (Array.isArray(entry.cases) ? entry.cases : []);
    const cases = casesOf.get(entry) ?? new Map(written().map((one) => [canonical(isObject(one) && one.when), one]));
    casesOf.set(entry, cases);
    const key = canonical(when);
    if (exchange.savedAs !== undefined && exchange.savedAs !== key) cases.delete(exchange.savedAs);
    exchange.savedAs = key;
    cases.set(key, { when, ...turnsOf(exchange.answers) });
    if (exchange.isOffSchema) entry.validate = false;
  }

  for (const exchange of exchanges) {
    const { list, name, args } = exchange;
    const entry = lists.get(list)?.get(list === "resources" ? hideSecrets(name) : name);
    if (list !== "resources") {
      if (entry) addCase(entry, matcherFor(args), exchange);
    } else if (entry) {
      for (const key of BODIES) delete entry[key];
      Object.assign(entry, turnsOf(exchange.answers));
    } else {
      for (const [template, entry] of lists.get("resourceTemplates") ?? []) {
        const variables = matchUriTemplate(String(template), name);
        if (!variables) continue;
        addCase(entry, matcherFor(variables), exchange);
        break;
      }
    }
  }
  // The first match wins, so an exact case must stand before any that has a wildcard, or no `when`.
  const rank = (one: unknown): number => Number(!(isObject(one) && isObject(one.when) && "$eq" in one.when));
  for (const [entry, cases] of casesOf) entry.cases = [...cases.values()].sort((a, b) => rank(a) - rank(b));
}

/** Whether a replay that checks arguments would refuse these. */
export function breaksSchema(definition: JsonObject, args: JsonObject): boolean {
  const { inputSchema } = scrubDefinition(definition);
  return isObject(inputSchema) && schemaIssues(inputSchema, args).length > 0;
}

/** JSON that is the same for equal values, in any order of keys. */
export function canonical(value: unknown): string {
  const sorted = (inner: unknown): unknown => {
    if (!isObject(inner)) return Array.isArray(inner) ? inner.map(sorted) : inner;
    const keys = Object.keys(inner).sort();
    return Object.fromEntries(keys.map((key) => [key, sorted(inner[key])]));
  };
  return stringifyJson(sorted(value ?? null));
}

function turnsOf(answers: readonly UpstreamReply[]): JsonObject {
  // The last response repeats by itself.
  const changing = answers.findLastIndex((answer) => !isEqual(answer, answers.at(-1)));
  const responses = answers
    .slice(0, changing + 2)
    .map((answer) =>
      "result" in answer ? { result: scrubAnswer(answer.result) } : { error: hideSecrets(answer.error), literal: true },
    );
  return responses.length === 1 ? { response: responses[0] } : { responses };
}

function isOurs(list: ListKind, key: string): boolean {
  return key !== "definition" && KEYS[list].ours.has(key);
}

function entriesOf(recording: JsonObject, list: ListKind): Map<unknown, JsonObject> {
  const entries = recording[list];
  const nameOf = (entry: JsonObject): unknown =>
    entry[NAMED_BY[list]] ?? (isObject(entry.definition) ? entry.definition[NAMED_BY[list]] : entry);
  return new Map((Array.isArray(entries) ? entries : []).filter(isObject).map((entry) => [nameOf(entry), entry]));
}

import type { ListKind } from "../connect/pages.ts";
import { isEqual } from "../match/match.ts";
import { fingerprintOf } from "../mock/answering/fingerprint.ts";
import { matchUriTemplate } from "../mock/answering/resources.ts";
import { entryFor, PROMPT_KEYS, RESOURCE_KEYS, TOOL_KEYS, toolEntry } from "../mock/tool-entry.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { canonical, isObject, type JsonObject } from "../system/json.ts";
import { schemaIssues } from "../toolset/validate.ts";
import { LIST_KINDS } from "./listings.ts";
import type { UpstreamReply } from "./reply.ts";
import { matcherFor, scrubArguments, scrubDefinition, scrubReply } from "./scrub.ts";

export type ListingsToRecord = Partial<Record<ListKind, readonly JsonObject[]>>;

/** One request, and what the real server answered each time that it was made. */
export interface Exchange {
  list: "tools" | "prompts" | "resources";
  /** A tool's or a prompt's name, or a resource's URI. */
  name: string;
  /** Already hidden, as the answers are. */
  args: JsonObject;
  /** Of the arguments as they were sent. */
  fingerprint: string;
  /** What is hidden may be ordinary data, so another value must not get these answers. */
  isDoubtful?: boolean;
  /** Whether the arguments break the tool's own schema, so that a replay must not check them. */
  isOffSchema?: boolean;
  answers: UpstreamReply[];
  /** The case that it was last saved as. It changes if a text in it turns out to be a secret. */
  savedAs?: string;
}

const KEYS = { tools: TOOL_KEYS, prompts: PROMPT_KEYS, resources: RESOURCE_KEYS, resourceTemplates: RESOURCE_KEYS };
export const NAMED_BY = { tools: "name", prompts: "name", resources: "uri", resourceTemplates: "uriTemplate" };
const FINGERPRINT_DIGITS = 4;
/** What an entry answers with, of which it may have only one. */
const BODIES = ["response", "responses", "text", "json", "blob", "file", "contents"];

/**
 * Puts definitions into a mock config. An entry that was there keeps its cases and whatever else tells the mock how to
 * behave. With `dropOthers`, entries that are no longer listed go, unless they have cases.
 */
export function addListings(
  recording: JsonObject,
  listings: ListingsToRecord,
  secrets: Redactor,
  { dropOthers = false } = {},
): void {
  for (const list of LIST_KINDS) {
    const before = entriesOf(recording, list);
    const fresh = new Map<unknown, JsonObject>();
    for (const listed of listings[list] ?? []) {
      const definition = scrubDefinition(listed, secrets);
      const name = definition[NAMED_BY[list]];
      const kept = Object.entries(before.get(name) ?? {}).filter(([key]) => isOurs(list, key));
      const entry = list === "tools" ? toolEntry(definition) : entryFor(definition, KEYS[list]);
      fresh.set(name, { ...entry, ...Object.fromEntries(kept) });
    }
    const after = merged(
      new Map([...before].filter(([name, entry]) => !dropOthers || fresh.has(name) || "cases" in entry)),
      fresh,
    );
    if (after.length > 0 || list === "tools" || list in recording) recording[list] = after;
  }
}

/** The fresh entries in their order, which is the server's. Each other one stays behind the entry that it followed. */
function merged(before: Map<unknown, JsonObject>, fresh: Map<unknown, JsonObject>): JsonObject[] {
  const first: JsonObject[] = [];
  const groups = new Map([...fresh].map(([name, entry]) => [name, [entry]]));
  let group = first;
  for (const [name, entry] of before) {
    const own = groups.get(name);
    if (own) group = own;
    else group.push(entry);
  }
  return [first, ...groups.values()].flat();
}

/** What a server says of itself. */
export interface About {
  name?: string;
  version?: string;
  instructions?: string;
}

/** Puts that into a mock config, in place of what was there. */
export function addAbout(recording: JsonObject, about: About): void {
  for (const key of ["name", "version", "instructions"] as const) {
    if (about[key]) recording[key] = about[key];
    else delete recording[key];
  }
}

/** Puts exchanges into a config that lists what they concern. Each takes the place of a case for the same arguments. */
export function addExchanges(recording: JsonObject, exchanges: Iterable<Exchange>, secrets: Redactor): void {
  const lists = new Map(LIST_KINDS.map((list) => [list, entriesOf(recording, list)]));
  const casesOf = new Map<JsonObject, Map<string, unknown>>();

  const added = new Set<unknown>();

  function addCase(entry: JsonObject, hiddenArgs: JsonObject, whole: string, exchange: Exchange): void {
    const written = (): unknown[] => (Array.isArray(entry.cases) ? entry.cases : []);
    const cases = casesOf.get(entry) ?? new Map(written().map((one) => [caseKey(one), one]));
    casesOf.set(entry, cases);
    const when = matcherFor(hiddenArgs);
    const made: JsonObject = { when };
    if (whole !== fingerprintOf(hiddenArgs)) {
      cases.delete(caseKey(made));
      let digits = FINGERPRINT_DIGITS;
      do made.fingerprint = whole.slice(0, digits++);
      while (added.has(cases.get(caseKey(made))) && digits <= whole.length);
      if (exchange.isDoubtful) made.sameValue = true;
    }
    const key = caseKey(made);
    if (exchange.savedAs !== undefined && exchange.savedAs !== key) cases.delete(exchange.savedAs);
    exchange.savedAs = key;
    added.add(Object.assign(made, turnsOf(exchange.answers)));
    cases.set(key, made);
    if (exchange.isOffSchema) entry.validate = false;
  }

  for (const exchange of exchanges) {
    hideWhatIsKnownBy(secrets, exchange);
    const { list, name, args, fingerprint } = exchange;
    const entry = lists.get(list)?.get(list === "resources" ? secrets.hideKnown(name) : name);
    if (list !== "resources") {
      if (entry) addCase(entry, args, fingerprint, exchange);
    } else if (entry) {
      for (const key of BODIES) delete entry[key];
      Object.assign(entry, turnsOf(exchange.answers));
    } else {
      for (const [template, entry] of lists.get("resourceTemplates") ?? []) {
        const variables = matchUriTemplate(String(template), name);
        if (!variables) continue;
        addCase(entry, secrets.hideArguments(variables), fingerprintOf(variables), exchange);
        break;
      }
    }
  }
  // The first match wins, so an exact case must stand before any that has a wildcard, or no `when`.
  const rank = (one: unknown): number => Number(!(isObject(one) && isObject(one.when) && "$eq" in one.when));
  for (const [entry, cases] of casesOf) entry.cases = [...cases.values()].sort((a, b) => rank(a) - rank(b));
}

/** Whether a replay that checks arguments would refuse these. */
export function breaksSchema(definition: JsonObject, args: JsonObject, secrets: Redactor): boolean {
  const { inputSchema } = scrubDefinition(definition, secrets);
  return isObject(inputSchema) && schemaIssues(inputSchema, args).length > 0;
}

/** A text may turn out to be a secret after it has passed. It then stays hidden, though the redactor forgets it. */
function hideWhatIsKnownBy(secrets: Redactor, exchange: Exchange): void {
  exchange.args = scrubArguments(exchange.args, secrets);
  const scrubbed = new Map(
    [...new Set(exchange.answers)].map((one) => [one, scrubReply(one, secrets, secrets.hideKnown)]),
  );
  exchange.answers = exchange.answers.map((one) => scrubbed.get(one) ?? one);
}

function caseKey(one: unknown): string {
  return canonical(isObject(one) && [one.when ?? null, one.fingerprint ?? null]);
}

function turnsOf(answers: readonly UpstreamReply[]): JsonObject {
  // The last response repeats by itself.
  const changing = answers.findLastIndex((answer) => !isEqual(answer, answers.at(-1)));
  const responses = answers
    .slice(0, changing + 2)
    .map((answer) => ("result" in answer ? answer : { ...answer, literal: true }));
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

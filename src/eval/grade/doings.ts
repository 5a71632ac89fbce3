/** What the model did in a run, whichever way its client has tools called and searched for. */

import { stringIn } from "../../model/apis/reading.ts";
import { fullName } from "../../model/calls.ts";
import { BRIDGE } from "../../model/search-tools.ts";
import { FINISHING_TOOLS } from "../../probe/harness/finishing-call.ts";
import { eventsNamed } from "../../probe/harness/test-server.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { isObject, type JsonObject, quotedJson } from "../../system/json.ts";
import { objectAt } from "../../system/value-at.ts";
import { CALL_READ_TOOL, CALL_TOOL } from "../../toolset/names.ts";
import type { Served } from "../served.ts";
import { type MadeCall, type Trace, type Turn, turnsOf } from "../trace.ts";

/** A call that the model made, whether or not it reached the server. */
export interface Attempt {
  /** The server's tool that it names, if any, and the name as the model gave it. */
  tool?: string;
  named: string;
  /** Unknown for a call in a script. */
  arguments?: JsonObject;
  malformed?: string;
  /** The client had offered the tool that the call names. */
  wasOffered: boolean;
  result?: string;
}

export interface Search {
  by: "client" | "server";
  query: string;
  hits: string[];
}

export function attemptsIn(trace: Trace, served: Served): Attempt[] {
  return callsIn(trace).flatMap(({ call, turn, result }): Attempt[] => {
    if (call.kind === "code")
      return namesIn(call.source, served).map((tool) => ({ tool, named: tool, wasOffered: true, result }));
    if (call.kind === "search" || queryOf(call, turn) !== undefined) return [];
    const isBridged = turn.offer.finder === BRIDGE.call && call.name === BRIDGE.call;
    let [named, args] = isBridged ? forwarded(call.arguments) : [fullName(call), call.arguments];
    let tool = served.nameOf(named);
    const wasOffered = turn.offer.tools.some(({ name }) => name === tool);
    if (served.mode === "dispatch" && (tool === CALL_TOOL || tool === CALL_READ_TOOL)) {
      [named, args] = forwarded(args);
      // The server takes only the very name.
      tool = served.nameOf(named) === named ? named : undefined;
    }
    return [{ tool, named: named || fullName(call), arguments: args, malformed: call.malformed, wasOffered, result }];
  });
}

function forwarded({ name, arguments: args }: JsonObject): [string, JsonObject] {
  return [stringIn(name), objectAt(isObject(args) ? args : quotedJson(args))];
}

/** The server's tools that a text names. */
export function namesIn(text: string, served: Served): string[] {
  const words = new Set(text.match(/[\w.-]*\w/g)?.flatMap((word) => [word, ...word.split(".")]));
  return [...new Set([...words].flatMap((word) => served.nameOf(word) ?? []))];
}

/** The model's own queries: those that the client's search got, then those that the server's did. */
export function searchesIn(trace: Trace, served: Served): Search[] {
  const ofClient = callsIn(trace).flatMap(({ call, turn, next, result = "" }): Search[] => {
    const query = queryOf(call, turn);
    if (query === undefined) return [];
    const had = new Set(turn.offer.tools.map(({ name }) => name));
    const loaded = next?.offer.tools.map(({ name }) => name).filter((name) => !had.has(name)) ?? [];
    return [{ by: "client", query, hits: call.kind === "code" ? namesIn(result, served) : loaded }];
  });
  const ofServer = eventsNamed(trace.events, "search").map(
    ({ query, results }): Search => ({ by: "server", query, hits: results.map(({ name }) => name) }),
  );
  return [...ofClient, ...ofServer];
}

export function queryOf(call: MadeCall, { offer: { finder } }: Turn): string | undefined {
  if (call.kind === "code") return call.source.includes("ALL_TOOLS") ? call.source : undefined;
  const isSearch = call.kind === "search" || call.name === (finder === BRIDGE.call ? BRIDGE.search : finder);
  const { query, pattern } = call.arguments;
  return isSearch ? stringIn(query ?? pattern) || stringifyJson(call.arguments) : undefined;
}

/** Each call with the request that it answered, the next one, and the result in that. */
function callsIn(trace: Trace): { call: MadeCall; turn: Turn; next?: Turn; result?: string }[] {
  const turns = turnsOf(trace);
  return turns.flatMap((turn, at) =>
    (turn.reply?.calls ?? []).map((call, place) => {
      const next = turns[at + 1];
      const result = next?.results.find(({ id }) => id !== "" && id === call.id) ?? next?.results[place];
      return { call, turn, next, result: result?.text };
    }),
  );
}

/**
 * The model's last words, or `undefined` if it never finished. Some clients ask again after an answer, until a finishing
 * tool is called, so all that it said since its last other call counts.
 */
export function finalText(trace: Trace): string | undefined {
  const replies = turnsOf(trace).flatMap(({ reply, failure }) => (failure ? [] : (reply ?? [])));
  const isFinishing = (call: MadeCall): boolean => call.kind === "function" && FINISHING_TOOLS.includes(call.name);
  const last = replies.slice(replies.findLastIndex(({ calls }) => calls.length > 0 && !calls.some(isFinishing)) + 1);
  if (last.length === 0 || trace.cut_short !== undefined) return undefined;
  const texts = last.flatMap(({ text, calls }) => [
    // Some servers leave a model's reasoning in its text.
    text.replace(/^\s*<think>.*?(<\/think>|$)/s, ""),
    ...calls
      .filter(isFinishing)
      .flatMap((call) => (call.kind === "code" ? [] : Object.values(call.arguments).map(stringIn))),
  ]);
  return [...new Set(texts.map((text) => text.trim()))].filter(Boolean).join("\n");
}

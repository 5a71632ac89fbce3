/** Gives a client the user's servers, each as an entry of its own that replays what the real one said. */
import type { LogEvent } from "../../events/log-event.ts";
import { generateSample } from "../../mock/answering/sample.ts";
import { levelled } from "../../model/calls.ts";
import type { ModelRequest } from "../../model/types.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { DEFAULT_KEY, type ListedServer, listedTools } from "../../toolset/listed-server.ts";
import { HANDSHAKE_PROTOCOLS, MODERN_PROTOCOL, PROTOCOLS } from "../../toolset/protocols.ts";
import type { Player } from "../harness/player.ts";
import { eventsNamed, type ServerLog, type ServerPlan } from "../harness/test-server.ts";
import { NeverReached, type Plan } from "../harness/trial.ts";
import type { Probe } from "../scenario.ts";

/** A server's part in a run. `exit` is what the client said if this server kept it from reaching the model at all. */
export type Part<T> = { value: T; first: ModelRequest; events: LogEvent[] } | { exit: string };

export type Runner = Pick<Probe, "run" | "rules">;

export interface PlayWith<T> {
  play(model: Player, logs: ReadonlyMap<string, ServerLog>): Promise<T>;
  /** Whether the model saw nothing of a server. Among many, the client may just not have waited for that one. */
  isMissing(value: T, key: string): boolean;
}

/** Time for a client to start one more server, and to make one more call. */
const SERVER_MS = 2000;
const TOOL_MS = 1000;
const runsAlone = new WeakSet<Runner>();

/**
 * Runs all the servers together. A client that takes one server at a time, or that one of them stops, is run again.
 * So is an agent that looks only for the key `probe`.
 */
export async function runServers<T>(
  probe: Runner,
  label: string,
  servers: readonly ListedServer[],
  script: PlayWith<T>,
  keyOf = ({ key }: ListedServer): string => key,
): Promise<Map<string, Part<T>>> {
  const again = (some: readonly ListedServer[]) => runServers(probe, label, some, script);
  const byOwnKey = <Value>(map: ReadonlyMap<string, Value>): Map<string, Value> =>
    new Map(
      servers.flatMap((server) =>
        [...map].filter(([key]) => key === keyOf(server)).map(([, value]) => [server.key, value]),
      ),
    );
  const plan = planOfServers(label, servers, keyOf);
  const trial = await probe
    .run(plan, (model, _, logs) => script.play(model, byOwnKey(logs)))
    .catch((error: unknown) => {
      // A client that hangs would cost a deadline for each group of servers.
      if (error instanceof NeverReached && error.ownExit) return error;
      throw error;
    });

  if (!(trial instanceof NeverReached)) {
    const { value, first } = trial;
    const met = [...byOwnKey(trial.eventsOf)].filter(([, events]) => hasConnected(events));
    const parts = new Map<string, Part<T>>(met.map(([key, events]) => [key, { value, first, events }]));
    const unmet = servers.filter(({ key }) => !parts.has(key) || script.isMissing(value, key));
    const unconnected = servers.filter(({ key }) => !parts.has(key));
    const toRepeat = unmet.length < servers.length ? unmet : unconnected;
    if (parts.size > 0) return toRepeat.length > 0 ? new Map([...parts, ...(await again(toRepeat))]) : parts;
  }
  if (servers.length > 1) {
    const parts: [string, Part<T>][] = [];
    for (const some of apart(servers, trial instanceof NeverReached ? trial.said : ""))
      parts.push(...(await again(some)));
    return new Map(parts);
  }
  if (!probe.rules && !plan.servers?.has(DEFAULT_KEY))
    return runServers(probe, label, servers, script, () => DEFAULT_KEY);
  if (!(trial instanceof NeverReached)) {
    if (!probe.rules) throw new Error("The client never started the server.");
    return new Map(servers.map(({ key }) => [key, { value: trial.value, first: trial.first, events: [] }]));
  }
  // This throws in its turn if the client fails with no server too.
  if (!runsAlone.has(probe)) await probe.run({ label: "no server", withoutServer: true }, async () => {});
  runsAlone.add(probe);
  return new Map(servers.map(({ key }) => [key, { exit: trial.said }]));
}

/** One run with a replay of each server. */
export function planOfServers(
  label: string,
  servers: readonly ListedServer[],
  keyOf = ({ key }: ListedServer): string => key,
): Plan {
  const size = servers.reduce((sum, server) => sum + listedTools(server, true).length, 0);
  const plans = new Map(servers.map((server) => [keyOf(server), replayOf(server)]));
  return { label, servers: plans, mayStartNone: true, extraMs: servers.length * SERVER_MS + size * TOOL_MS };
}

/** Each server that the client's last words name goes alone. If they name none, the servers are halved. */
function apart(servers: readonly ListedServer[], said: string): (readonly ListedServer[])[] {
  const words = new Set(said.match(/[\w-]+/g));
  const others = servers.filter(({ key }) => !words.has(key));
  if (others.length === servers.length)
    return [servers.slice(0, servers.length >> 1), servers.slice(servers.length >> 1)];
  const named = servers.filter(({ key }) => words.has(key)).map((server) => [server]);
  return others.length > 0 ? [others, ...named] : named;
}

/** A query that finds every tool. The keys alone would not do: a search may drop one as too short or too common. */
export function wordsOf(servers: readonly ListedServer[]): string {
  const tools = servers.flatMap((server) => [true, false].flatMap((isModern) => listedTools(server, isModern)));
  const texts = tools.flatMap(({ server, name, definition }) => [
    server.key,
    name,
    typeof definition.description === "string" ? definition.description.slice(0, 80) : "",
  ]);
  return [...new Set(texts.flatMap((text) => [levelled(text.slice(0, 128)), ...text.split(/[^\p{L}\p{N}]+/u)]))].join(
    " ",
  );
}

/** Over HTTP a server starts whether or not the client comes. */
export function hasConnected(events: readonly LogEvent[]): boolean {
  return events.some(({ event }) => event === "initialize" || event === "protocol_error");
}

export function metModern(events: readonly LogEvent[]): boolean {
  return eventsNamed(events, "initialize").at(-1)?.protocol === MODERN_PROTOCOL;
}

const responses = new WeakMap<JsonObject, JsonObject>();

/** A client may throw on a result that lacks the data which its tool promises. Only an error is excused from that. */
function responseTo(outputSchema: unknown): JsonObject {
  const content = [{ type: "text", text: "Called." }];
  if (!isObject(outputSchema)) return { result: { content } };
  const known = responses.get(outputSchema);
  if (known) return known;
  const structuredContent = generateSample(outputSchema, "result")?.data;
  const result = structuredContent === undefined ? { content, isError: true } : { content, structuredContent };
  responses.set(outputSchema, { result });
  return { result };
}

function replayOf(server: ListedServer): ServerPlan {
  const { handshake, modern } = server;
  const listed = new Map([true, false].flatMap((era) => listedTools(server, era)).map((tool) => [tool.name, tool]));
  const tools = [...listed]
    .filter(([name]) => name !== "")
    .map(([name, { definition }]) => ({ name, validate: false, response: responseTo(definition.outputSchema) }));
  const newest = handshake?.protocol ?? "";
  const protocol = PROTOCOLS.filter((each) => (each === MODERN_PROTOCOL ? modern : each <= newest));
  // A revision older than any that we know is answered as our oldest.
  if (protocol.length === 0) protocol.push(...HANDSHAKE_PROTOCOLS.slice(-1));
  return { config: { tools, asListed: { handshake, modern, serve: true } }, settings: { protocol } };
}

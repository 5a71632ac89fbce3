/** The user's servers as clients would meet them, from any of the sources that `probe` and `lint` take. */
import { describeEntry, type ServerEntry } from "../connect/entry.ts";
import { ConnectError } from "../connect/errors.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { warn } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import { prefixesOf } from "../toolset/front-names.ts";
import { DEFAULT_KEY, type Eras, type ListedServer, withOnly } from "../toolset/listed-server.ts";
import { deadlinesFrom } from "../upstream/deadlines.ts";

const LONGEST_KEY = 24;

export type OwnSource = { config: string } | { upstream: string } | { entry: ServerEntry };

/**
 * `key` names the one server of a config or an entry, and `answerMs` is how long each may take to answer.
 * A server that cannot be listed has a `failure`.
 */
export async function loadListedServers(source: OwnSource, key?: string, answerMs?: number): Promise<ListedServer[]> {
  if ("upstream" in source) return serversOfFile(source.upstream, answerMs);
  if ("entry" in source) {
    const listed = await listOrFail(source.entry, describeEntry(source.entry), answerMs);
    return [{ key: key ?? keyOf(listed, source.entry), ...listed }];
  }
  const { eras, isSnapshot } = await (await import("./config-listing.ts")).listingOfConfig(source.config, warn);
  return [{ key: key ?? (isSnapshot ? keyOf(eras) : DEFAULT_KEY), ...eras }];
}

async function serversOfFile(file: string, answerMs?: number): Promise<ListedServer[]> {
  const { usable, leftOut } = await (await import("../upstream/servers-file.ts")).readServers({ file });
  const prefixes = prefixesOf(usable.map(({ key }) => key));
  const listed = await Promise.all(
    usable.map(async ({ key, entry, offers, startMs }) =>
      withOnly(offers, { key, prefix: prefixes.get(key), ...(await listOrFail(entry, key, answerMs, startMs)) }),
    ),
  );
  const skipped = leftOut.filter(({ state }) => state === "skipped");
  for (const { server, reason } of skipped) warn(`The tools of ${server} are left out: ${reason}`);
  if (skipped.length === usable.length + leftOut.length) throw new UserError(`${file} has no server to judge.`);
  const invalid = leftOut.filter(({ state }) => state === "failed");
  return [...listed, ...invalid.map(({ server, reason }) => ({ key: server, failure: reason }))];
}

async function listOrFail(
  entry: ServerEntry,
  label: string,
  answerMs?: number,
  startMs = 0,
): Promise<Eras & { failure?: string }> {
  const timeoutMs = answerMs ?? Math.max(startMs, deadlinesFrom(process.env).answerMs);
  const note = (loss: string): void => warn(`${label}: ${loss}`);
  try {
    return await (await import("../upstream/list-as-it-is.ts")).listAsItIs(entry, { timeoutMs, note });
  } catch (error) {
    if (error instanceof ConnectError) return { failure: error.message };
    throw error;
  }
}

/** The key that a user would likely give a server: the telling words of its own name, short enough for every client. */
function keyOf({ handshake, modern }: Eras, entry?: ServerEntry): string {
  const meta: JsonObject = isObject(modern?.opening._meta) ? modern.opening._meta : {};
  const info = handshake?.opening.serverInfo ?? meta["io.modelcontextprotocol/serverInfo"];
  const name = isObject(info) && typeof info.name === "string" ? info.name : entry ? describeEntry(entry) : "";
  const words =
    name
      .split("/")
      .at(-1)
      ?.match(/[A-Za-z0-9]+/g) ?? [];
  const telling = words.filter((word) => !/^(mcp|server)$/i.test(word));
  return telling.join("-").slice(0, LONGEST_KEY).replace(/-$/, "") || "unnamed";
}

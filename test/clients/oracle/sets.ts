/**
 * A set is a few servers that one run of a client meets together. `upstream` is the file that holds their `entries`,
 * `noting(key, file)` is an entry that also keeps notes, and `listings()` gives the pages of each.
 */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PLAIN_SERVER = join(import.meta.dir, "plain-server.mjs");

export const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
export const readLines = (file) =>
  readFileSync(file, "utf8")
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
export const writeJson = (file, value) => writeFileSync(file, `${JSON.stringify(value, null, 1)}\n`);

/** Writes `{key: {pages}}`, or `{key: {tools}}`, as plain servers. */
export function plainSet(folder, given) {
  mkdirSync(join(folder, "servers"), { recursive: true });
  const [servers, entries] = [{}, {}];
  for (const [name, { tools, pages = [{ tools }], instructions }] of Object.entries(given)) {
    // Codex allows nothing else in a key.
    const key = name.replace(/[^\w-]/g, "-");
    const file = join(folder, "servers", `${key}.json`);
    servers[key] = { pages, instructions };
    entries[key] = { command: process.execPath, args: [PLAIN_SERVER, file] };
    writeJson(file, servers[key]);
  }
  const noting = (key, notes) => ({ ...entries[key], args: [...entries[key].args, notes] });
  return { upstream: writeUpstream(folder, entries), entries, noting, listings: () => servers, isPlain: true };
}

/** Real servers. What they list can depend on the client, so `tee` keeps a copy of all that they write to it. */
export function liveSet(folder, entries) {
  const copies = {};
  const noting = (key, notes) => {
    copies[key] = notes;
    const { command, args } = entries[key];
    const script = `${notes}.sh`;
    writeFileSync(script, `"$@" | tee -a '${notes}'\n`);
    return { command: "/bin/sh", args: [script, command, ...args] };
  };
  const listing = (key) => {
    const { tools, nextCursor } = readLines(copies[key]).findLast(({ result }) => result?.tools)?.result ?? {};
    if (!tools || nextCursor) throw new Error(`${key} did not list its tools in one page.`);
    return { pages: [{ tools }] };
  };
  const listings = () => Object.fromEntries(Object.keys(entries).map((key) => [key, listing(key)]));
  return { upstream: writeUpstream(folder, entries), entries, noting, listings, isPlain: false };
}

function writeUpstream(folder, mcpServers) {
  const file = join(folder, "upstream.json");
  mkdirSync(folder, { recursive: true });
  writeJson(file, { mcpServers });
  return file;
}

/** `{server, sent}` for each tool, in the order of the listings. */
export function sentTools(servers) {
  return Object.entries(servers).flatMap(([server, { pages }]) =>
    pages.flatMap(({ tools }) => tools.map((sent) => ({ server, sent }))),
  );
}

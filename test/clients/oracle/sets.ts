/** A set is a few servers that one run of a client meets together. On disk it is a folder with an upstream.json. */
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PLAIN_SERVER = join(import.meta.dir, "plain-server.mjs");

export const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
export const writeJson = (file, value) => writeFileSync(file, `${JSON.stringify(value, null, 1)}\n`);

/** Writes `{key: {pages}}`, or `{key: {tools}}`, as plain servers. Gives `{upstream, entries, servers}`. */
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
  const upstream = join(folder, "upstream.json");
  writeJson(upstream, { mcpServers: entries });
  return { upstream, entries, servers, isPlain: true };
}

/** `{server, sent}` for each tool, in the order of the listings. */
export function sentTools(servers) {
  return Object.entries(servers).flatMap(([server, { pages }]) =>
    pages.flatMap(({ tools }) => tools.map((sent) => ({ server, sent }))),
  );
}

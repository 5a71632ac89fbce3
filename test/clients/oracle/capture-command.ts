/**
 * Saves what real clients make of some servers, as OUT/CLIENT.json and, with the raw requests, OUT/CLIENT.runs.json.
 *
 *   bun run test:clients --exec "$(which bun)" test/clients/oracle/capture-command.ts INPUT OUT [CLIENT…]
 *
 * INPUT is `odd`, `odd:SEED`, `live`, or a file of `{"servers": {KEY: {"tools": […]} or {"pages": […]}}}`.
 */
import { join, resolve } from "node:path";
import { clientsPath } from "../../support/clients.ts";
import { removeScratch } from "../../support/scratch.ts";
import { CLIENTS, capture } from "./capture.ts";
import { judge } from "./judge.ts";
import { oddServers } from "./odd-tools.ts";
import { realServers } from "./real-servers.ts";
import { liveSet, plainSet, readJson, writeJson } from "./sets.ts";

process.on("exit", removeScratch);
const [input, out, ...named] = process.argv.slice(2);
const odd = /^odd(?::(\d+))?$/.exec(input);
const set =
  input === "live"
    ? liveSet(resolve(out), realServers(join(clientsPath(), "node"), resolve(out)))
    : plainSet(resolve(out), odd ? oddServers(Number(odd[1] ?? 1)) : readJson(input).servers);
for (const client of named.length > 0 ? named : CLIENTS) {
  const { runs, ...captured } = await capture(client, set);
  for (const tool of captured.tools) Object.assign(tool, judge(tool));
  writeJson(join(out, `${client}.json`), captured);
  writeJson(join(out, `${client}.runs.json`), runs);
  const { tools, strays } = captured;
  const shown = tools.filter((tool) => tool.shown).length;
  console.log(`${client}: ${shown} of ${tools.length} tools shown, ${strays.length} unmatched, in ${runs.length} runs`);
}

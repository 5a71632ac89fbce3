/**
 * Saves what real clients make of some servers, as OUT/CLIENT.json and, with the raw requests, OUT/CLIENT.runs.json.
 *
 *   bun run test:clients --exec "$(which bun)" test/clients/oracle/capture-command.ts INPUT OUT [CLIENT…]
 *
 * INPUT is `odd`, `odd:SEED`, or a file of `{"servers": {KEY: {"tools": […]} or {"pages": […]}}}`.
 */
import { join, resolve } from "node:path";
import { CLIENTS, capture } from "./capture.ts";
import { oddServers } from "./odd-tools.ts";
import { plainSet, readJson, writeJson } from "./sets.ts";

const [input, out, ...named] = process.argv.slice(2);
const odd = /^odd(?::(\d+))?$/.exec(input);
const set = plainSet(resolve(out), odd ? oddServers(Number(odd[1] ?? 1)) : readJson(input).servers);
for (const client of named.length > 0 ? named : CLIENTS) {
  const { runs, ...captured } = await capture(client, set);
  writeJson(join(out, `${client}.json`), captured);
  writeJson(join(out, `${client}.runs.json`), runs);
  const { tools, strays } = captured;
  const shown = tools.filter((tool) => tool.shown).length;
  console.log(`${client}: ${shown} of ${tools.length} tools shown, ${strays.length} unmatched, in ${runs.length} runs`);
}

import { expect, test } from "bun:test";
import { catalogTools } from "../../src/catalog/source.ts";
import { BINARY, rig } from "../support/binary.ts";
import { clientsPath } from "../support/clients.ts";
import { scratchFile } from "../support/scratch.ts";
import { foundBy } from "./own-search.ts";

const QUERIES = [
  { query: "refund", relevant: ["payments_refund_charge"] },
  { query: "zzzqqq", relevant: ["orders_get_order"] },
];
const SETTINGS = {
  "claude-code": [],
  codex: ["--model", "gpt-5.5"],
  copilot: ["--model", "claude-sonnet-4.5", "--env", "COPILOT_PROVIDER_TYPE=anthropic"],
};
const config = scratchFile(
  "tools.json",
  catalogTools().map(({ definition }) => definition),
);

async function search(...args) {
  const { stdout, code } = await rig(["search", "--config", config, "--json", ...args], {
    env: { PATH: clientsPath() },
  });
  return { ...JSON.parse(stdout), code };
}

test.each(Object.keys(SETTINGS))(
  "search --client %s gives the hits of that client, asked directly with one query to a run",
  async (client) => {
    // With a label that is never found, `--misses` shows the hits.
    const unfindable = { ...QUERIES[0], relevant: ["weather_get_alerts"] };
    const file = scratchFile("queries.json", [...QUERIES, unfindable]);
    const servers = { probe: { command: BINARY, args: ["--config", config] } };
    const [scores, [hits], [none]] = await Promise.all([
      search("--eval", file, "--misses", "--client", client, ...SETTINGS[client]),
      ...QUERIES.map(({ query }) => foundBy(client, servers, [query])),
    ]);
    expect([hits, none]).toEqual([expect.arrayContaining(QUERIES[0].relevant), []]);
    expect(scores.misses.map(({ found }) => found)).toEqual([none, hits]);
    expect(scores.ranks.map(({ rank }) => rank)).toEqual([hits.indexOf(QUERIES[0].relevant[0]) + 1, null, null]);
  },
  600_000,
);

test("Codex with its default model has no search, and the setting that gives it one is named", async () => {
  expect(await search("refund", "--client", "codex")).toMatchObject({
    code: 1,
    reason: expect.stringMatching(/no search of its own.*--model gpt-5\.5/),
  });
}, 300_000);

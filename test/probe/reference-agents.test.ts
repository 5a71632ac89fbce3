/** No false verdict: each reference agent gets the right one in every scenario. */
import { describe, expect, test } from "bun:test";
import { SCENARIOS } from "../../src/probe/scenarios.ts";
import { REFERENCE_AGENTS } from "./reference-agents.ts";
import { probe, quirky } from "./support.ts";

const LONG = 600_000;
const only = (isWanted) => SCENARIOS.filter(isWanted).map(({ name }) => name);
const HTTP = only(({ transport }) => transport === "http");
const SLOW = only(({ group }) => group === "slow");

describe.each([
  ["the default scenarios", "", []],
  ["the scenarios about HTTP", "", ["--transport", "http", "--jobs", "4", "--scenario", HTTP.join()]],
  ["the slow scenarios", "patience=3000", ["--jobs", "5", "--scenario", SLOW.join()]],
])("in %s", (_, more, args) => {
  const run = (quirks) => probe([...quirky("fitting", quirks, more), ...args]);
  let sound = null;

  test.concurrent.each(REFERENCE_AGENTS.map((agent) => [agent.name, agent]))(
    "an agent that %s gets the sound agent's verdicts, but where that trait decides",
    async (_, { quirks, differs }) => {
      sound ??= run("");
      const [reference, { results, code }] = await Promise.all([sound, run(quirks)]);
      const expected = Object.values(reference.results).map(({ scenario, verdict, summary }) => {
        expect([scenario, verdict]).toEqual([
          scenario,
          summary === "Needs /bin/sh" ? "skipped" : expect.stringMatching(/pass|info/),
        ]);
        // A measurement must agree too, but for the seconds that it took.
        const [wanted, words] = differs[scenario] ?? [verdict, verdict === "info" ? summary.replace(/\d+ s$/, "") : ""];
        return [scenario, wanted, expect.stringContaining(words)];
      });
      expect(Object.values(results).map(({ scenario, verdict, summary }) => [scenario, verdict, summary])).toEqual(
        expected,
      );
      expect(code).toBe(0);
    },
    LONG,
  );
});

/** Each scenario that passes or fails is seen to do both: with a faultless agent, and with one that has the fault. */
import { expect, test } from "bun:test";
import { has } from "../support/platform.ts";
import { FAULTS, probe, quirky } from "./support.ts";

const verdictsOf = (results) => Object.fromEntries(Object.values(results).map((each) => [each.scenario, each.verdict]));
const all = (names, verdict) => Object.fromEntries(names.map((name) => [name, verdict]));
const LONG = 300_000;

test(
  "a faultless agent passes every default scenario that judges, and each of those has a fault below",
  async () => {
    const { results, code, clients } = await probe(quirky("fitting"));
    const judging = FAULTS.flatMap(([, scenarios]) => scenarios);
    const informing = ["footprint", "client_search", "invalid_arguments", "large_results", "protocol"];
    expect(verdictsOf(results)).toEqual({
      ...all(judging, "pass"),
      ...all(informing, "info"),
      ...all(has.shell ? [] : ["orphan", "environment"], "skipped"),
    });
    expect(Object.keys(results).length).toBeGreaterThanOrEqual(25);
    expect([code, clients[0].client, clients[0].version, clients[0].model]).toEqual([
      0,
      "quirky-agent.mjs",
      "1.2.3",
      "scripted",
    ]);

    expect(results.footprint.measured.full).toMatchObject({
      tools_listed: 108,
      tools_delivered: 108,
      tools_in_prompt: 108,
      tools_reachable: 108,
    });
    expect(results.footprint.measured.full.prompt_bytes).toBeGreaterThan(results.footprint.measured.full.listing_bytes);
    expect(Object.values(results.footprint.measured).map((mode) => [mode.tools_listed, mode.last_tool_called])).toEqual(
      [108, 109, 1, 1, 2].map((listed) => [listed, true]),
    );
    expect(results.large_results.measured.largest_whole).toBe(120_000);
    expect(results.invalid_arguments.measured).toEqual({ handled_by: "server" });
    expect(results.protocol.measured).toMatchObject({
      opening: "initialize",
      protocol: "2025-11-25",
      client_name: "quirky",
    });
  },
  LONG,
);

// Two scenarios start their server through /bin/sh.
test.each(FAULTS.filter(([, names]) => has.shell || !names.includes("orphan")))(
  "an agent with the fault %p fails %p, and the exit code stays 0",
  async (quirks, scenarios) => {
    const { results, code } = await probe([...quirky(quirks), "--scenario", scenarios.join(",")]);
    expect([verdictsOf(results), code]).toEqual([all(scenarios, "fail"), 0]);
  },
  LONG,
);

test.concurrent.each([
  ["", "pass"],
  ["stuck fragile", "fail"],
])(
  "over HTTP, an agent with the faults %p gets %p for an expired session, a 500 and an expired token",
  async (quirks, verdict) => {
    const { results } = await probe([
      ...quirky(quirks),
      "--transport",
      "http",
      "--scenario",
      "session_expiry,http_500,crash,token_refresh",
    ]);
    expect(verdictsOf(results)).toEqual({
      session_expiry: verdict,
      http_500: verdict,
      crash: "skipped",
      token_refresh: verdict,
    });
  },
  LONG,
);

test.concurrent.each([
  ["patience=1000", "pass"],
  ["patience=1000 mute", "fail"],
])(
  "an agent with %p gets %p for cancellation",
  async (quirks, verdict) => {
    const { results } = await probe([...quirky(quirks), "--scenario", "cancellation,timeout"]);
    expect(results.cancellation.verdict).toBe(verdict);
    expect(results.timeout.summary).toStartWith("Gives up after");
  },
  LONG,
);

test(
  "caps are found exactly, whether the rest of the listing is lost or all of it",
  async () => {
    const paged = await probe([...quirky("pages=7"), "--scenario", "page_cap"]);
    expect(paged.results.page_cap.measured).toEqual({ "2025-11-25": { cap: 7, beyond: 7 } });
    const sated = await probe([...quirky("enough=7"), "--scenario", "page_cap"]);
    expect(sated.results.page_cap.summary).toBe("2025-11-25: pages until it has 7 tools, then the rest is lost");
    const choked = await probe([...quirky("choke=41"), "--scenario", "tool_cap"]);
    expect(choked.results.tool_cap).toMatchObject({
      measured: { cap: 41, beyond: 0 },
      summary: "41 tools, then every tool is lost",
    });
  },
  LONG,
);

test(
  "what only the scripted model would accept is a fail, with the vendor's error and its source",
  async () => {
    const refused = ["long_names", "dotted_names", "colliding_names", "schema_any_of"];
    const { results } = await probe([...quirky(), "--scenario", [...refused, "schema_ref"].join(",")]);
    expect(verdictsOf(results)).toEqual({ ...all(refused, "fail"), schema_ref: "pass" });
    expect(results.long_names.summary).toMatch(/^Refused: .*maximum length 64.* \(https:\/\/github.com\/.*\)$/);
    expect(results.long_names.measured.longest_shown).toBe(128);
  },
  LONG,
);

test(
  "the API's limit on tools is the cap, and a request past it reaches no tool",
  async () => {
    const args = ["--scenario", "tool_cap,footprint", "--tools", "129"];
    const { tool_cap, footprint } = (await probe([...quirky(), ...args])).results;
    expect(tool_cap.measured).toEqual({ cap: 128, beyond: 0, limited_by: "api", client_cap: null });
    const { full, dispatch } = footprint.measured;
    expect(full).toMatchObject({ tools_in_prompt: 129, tools_reachable: 0, last_tool_called: false });
    expect(full.api_refusal).toContain("but got an array with length 129 instead.");
    expect([dispatch.last_tool_called, dispatch.api_refusal]).toEqual([true, undefined]);
  },
  LONG,
);

test(
  "the footprint and large results follow what a lossy agent really passes on",
  async () => {
    const { results } = await probe([...quirky("pages=1 listed terse"), "--scenario", "footprint,large_results"]);
    const { full, search, dispatch } = results.footprint.measured;
    expect(full).toMatchObject({ tools_listed: 108, tools_delivered: 50, tools_reachable: 50, last_tool_found: false });
    expect(search).toMatchObject({ last_tool_found: true, last_tool_called: false });
    expect(dispatch).toMatchObject({ tools_in_prompt: 2, last_tool_called: true });
    expect(results.large_results.summary).toBe("25,000 characters whole; 39,000 cut to about 30,000");
  },
  LONG,
);

test("an agent that runs no call at all is not blamed for losing results", async () => {
  const { results, code } = await probe([...quirky("idle pages=1"), "--scenario", "pagination,structured_only"]);
  expect([verdictsOf(results), code]).toEqual([{ pagination: "fail", structured_only: "error" }, 1]);
});

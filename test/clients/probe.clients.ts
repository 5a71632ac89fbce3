/** What the four pinned clients do, as the probe sees it. Each run's JSON is kept in logs/probe/. */
import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { catalogTools } from "../../src/catalog/source.ts";
import { footprintOf } from "../../src/toolset/footprint.ts";
import { probe, quirky } from "../probe/support.ts";
import { ROOT } from "../support/binary.ts";
import { clientsPath } from "../support/clients.ts";
import { scratchFile } from "../support/scratch.ts";

const CLIENTS = ["claude-code", "codex", "gemini", "opencode"];
const LONG = 1_800_000;

async function recorded(client, run, ...args) {
  const { results, stdout } = await probe(["--client", client, "--timeout", "300", ...args], {
    env: { PATH: clientsPath() },
  });
  await Bun.write(join(ROOT, "logs", "probe", `${client}.${run}.json`), stdout);
  return results;
}

async function probed(...args) {
  const results = await recorded(...args);
  expect(Object.values(results).filter(({ verdict }) => verdict === "error")).toEqual([]);
  return results;
}

/** Each row holds a scenario, a way to read its result, and the value for each client in the order above. */
function expectColumn(rows, client, results) {
  const column = CLIENTS.indexOf(client);
  const label = ([scenario], at) => `${at + 1}. ${scenario}`;
  const seen = rows.map((row, at) => [label(row, at), row[1](results[row[0]].measured, results[row[0]])]);
  expect(Object.fromEntries(seen)).toEqual(Object.fromEntries(rows.map((row, at) => [label(row, at), row[2][column]])));
}

const verdict = (_, result) => result.verdict;
const shown = (name) => (measured) => measured[name].shown_as;

const DEFAULT = [
  ["protocol", (m) => m.opening, ["server/discover", "server/discover", "initialize", "initialize"]],
  ["protocol", (m) => m.protocol, ["2026-07-28", "2026-07-28", "2025-11-25", "2025-11-25"]],
  ["protocol", (m) => m.client_name, ["claude-code", "codex-mcp-client", "gemini-cli-mcp-client", "opencode"]],
  ["protocol_fallback", (m) => m.protocol, ["2025-11-25", "2025-06-18", "2025-11-25", "2025-11-25"]],
  ["pagination", verdict, ["pass", "pass", "fail", "pass"]],
  ["footprint", (m) => m.full.tools_reachable, [108, 108, 50, 108]],
  ["footprint", (m) => m.full.tools_in_prompt, [0, 0, 50, 108]],
  ["footprint", (m) => m.search.last_tool_called, [false, false, false, false]],
  ["footprint", (m) => m.dynamic.last_tool_called, [true, false, true, true]],
  ["footprint", (m) => m.dispatch.last_tool_called, [true, true, true, true]],
  ["footprint", (m) => m.dispatch.prompt_bytes < 0.05 * m.full.listing_bytes, [true, true, true, true]],
  ["client_search", (m) => m.finder, ["ToolSearch", "code", null, null]],
  ["client_search", (m) => m.callable_without_search, [true, true, undefined, undefined]],
  [
    "dotted_names",
    shown("with.dot"),
    ["mcp__probe__with_dot", "mcp__probe__with_dot", "mcp_probe_with.dot", "probe_with_dot"],
  ],
  [
    "dotted_names",
    shown("with/slash"),
    ["mcp__probe__with_slash", "mcp__probe__with_slash", "mcp_probe_with_slash", "probe_with_slash"],
  ],
  [
    "colliding_names",
    (m) =>
      Object.keys(m)
        .filter((name) => m[name].callable)
        .join(),
    ["clash.a", "clash.a,clash_a", "clash.a,clash_a", "clash_a"],
  ],
  ["long_names", (m) => m.by_length[128].shown_as?.length, [undefined, 128, 63, 134]],
  ["long_names", verdict, ["fail", "pass", "pass", "fail"]],
  ["long_description", (m) => m.kept, [16_384, 20_000, 20_000, 20_000]],
  ["schema_ref", (m) => m.form, ["kept", "inlined", "kept", "kept"]],
  ["schema_any_of", (m) => m.form, ["flattened", "typescript", "kept", "unsatisfiable"]],
  [
    "schema_keywords",
    (m) => ["pattern", "minimum", "default"].filter((word) => m.removed.includes(word)).length,
    [0, 3, 0, 0],
  ],
  ["invalid_arguments", (m) => m.handled_by, ["server", "server", "client", "server"]],
  [
    "text_and_structured",
    (m) => [m.text, m.structured].join(),
    ["false,true", "true,true", "true,false", "true,false"],
  ],
  ["structured_only", verdict, ["pass", "pass", "fail", "pass"]],
  ["hidden_tool", verdict, ["fail", "fail", "fail", "fail"]],
  ["list_changed", verdict, ["pass", "fail", "pass", "pass"]],
  ["large_results", (m) => m.largest_whole, [50_000, 39_000, 39_000, 50_000]],
  ["int64_ids", (m) => m.argument, ["rounded", "rounded", "rounded", "rounded"]],
  ["int64_ids", (m) => m.result, ["rounded", "rounded", "exact", "exact"]],
  ["parallel_calls", (m) => [m.results_matched, m.overlap].join(), ["3,true", "3,true", "3,true", "3,true"]],
  ["app_only_tools", verdict, ["pass", "pass", "info", "info"]],
  ["resources", verdict, ["pass", "pass", "pass", "pass"]],
  ["prompts", (m) => [m.listed, m.reached].join(), ["true,false", "false,false", "true,false", "false,false"]],
  ["elicitation", (m) => m.action, ["cancel", "decline", undefined, undefined]],
  ["sampling", verdict, ["skipped", "skipped", "skipped", "skipped"]],
  ["roots", verdict, ["pass", "skipped", "pass", "pass"]],
  ["instructions", verdict, ["pass", "pass", "pass", "pass"]],
  ["boolean_schema", verdict, ["pass", "pass", "fail", "fail"]],
  ["stray_stdout", verdict, ["pass", "pass", "fail", "pass"]],
  ["stderr_flood", verdict, ["pass", "pass", "fail", "fail"]],
  ["crash", (m) => m.restarted, [true, false, false, false]],
  ["orphan", verdict, ["pass", "pass", "pass", "pass"]],
  ["environment", verdict, ["fail", "pass", "pass", "fail"]],
];

const SLOW = [
  ["timeout", (m) => m.gave_up_after_seconds !== null, [false, false, false, true]],
  ["cancellation", verdict, ["pass", "pass", "pass", "pass"]],
  ["slow_start", verdict, ["pass", "pass", "pass", "pass"]],
  ["tool_cap", (m) => m.cap, [null, 2048, 504, 118]],
  ["tool_cap", (m) => m.client_cap, [null, 2048, null, null]],
  [
    "page_cap",
    (m) => m,
    [
      { "2026-07-28": { cap: 64, beyond: 0 }, "2025-11-25": { cap: 20, beyond: 20 } },
      { "2026-07-28": { cap: 100, beyond: "refused" }, "2025-06-18": { cap: 100, beyond: "refused" } },
      { "2025-11-25": { cap: 1, beyond: 1 } },
      { "2025-11-25": { cap: null, beyond: null } },
    ],
  ],
];

const HTTP = [
  ["session_expiry", verdict, ["pass", "pass", "fail", "pass"]],
  ["http_500", verdict, ["pass", "pass", "pass", "pass"]],
  ["token_refresh", verdict, ["skipped", "pass", "skipped", "pass"]],
  ["refresh_failure", verdict, ["skipped", "pass", "skipped", "pass"]],
];

describe.each(CLIENTS)("%s", (client) => {
  test(
    "behaves as the published matrix says in the default scenarios",
    async () => {
      expectColumn(DEFAULT, client, await probed(client, "default"));
    },
    LONG,
  );

  test(
    "reaches the last of 10,000 tools in dispatch mode, for under 5% of the listing's bytes",
    async () => {
      const { footprint } = await recorded(
        client,
        "10000",
        "--scenario",
        "footprint",
        "--tools",
        "10000",
        "--page-size",
        "all",
      );
      const { dispatch } = footprint.measured;
      expect(dispatch.last_tool_called).toBeTrue();
      expect(dispatch.prompt_bytes).toBeLessThan(
        0.05 * footprintOf(catalogTools(10_000).map(({ definition }) => definition)).bytes,
      );
      const inFullMode = {
        "claude-code": "10,000 of 10,000 reachable",
        codex: "catalog limit of 2048 items",
        gemini: "At most 512 function declarations",
        opencode: "maximum length 128",
      };
      expect(footprint.summary).toContain(inFullMode[client]);
    },
    LONG,
  );

  test(
    "over HTTP",
    async () => {
      const args = ["--transport", "http", "--scenario", "session_expiry,http_500,token_refresh,refresh_failure"];
      expectColumn(HTTP, client, await probed(client, "http", ...args));
    },
    LONG,
  );
});

// These mostly wait, so they run side by side.
test.concurrent.each(CLIENTS)(
  "%s in the slow scenarios",
  async (client) => {
    expectColumn(
      SLOW,
      client,
      await probed(client, "slow", "--scenario", "timeout,cancellation,slow_start,page_cap,tool_cap"),
    );
  },
  LONG,
);

test(
  "Codex offers tools by its model's name, and lists again only behind a flag and after a handshake",
  async () => {
    const scenarios = "client_search,text_and_structured,schema_ref,schema_any_of,large_results,pagination,int64_ids";
    const searching = await probed("codex", "gpt-5.5", "--model", "gpt-5.5", "--scenario", scenarios);
    expect(searching.client_search.measured).toMatchObject({ finder: "tool_search", found_by_description: true });
    expect(searching.int64_ids.verdict).toBe("pass");
    expect(searching.pagination.measured.tools_reachable).toBe(108);
    expect(searching.text_and_structured.measured).toEqual({ text: false, structured: true });
    expect([searching.schema_ref.measured.form, searching.schema_any_of.measured.form]).toEqual(["kept", "kept"]);
    expect(searching.schema_any_of).toMatchObject({ verdict: "pass", summary: expect.stringContaining("at risk") });
    expect(
      (await probed("codex", "unknown", "--model", "made-up", "--scenario", "client_search")).client_search.measured
        .deferred,
    ).toBeFalse();
    const flag = ["--arg=--enable", "--arg=mcp_tool_list_changed"];
    const modern = await probed("codex", "flag", ...flag, "--scenario", "list_changed");
    expect(modern.list_changed.measured).toMatchObject({ subscribed: false, callable: false });
    const handshake = await probed(
      "codex",
      "flag-handshake",
      ...flag,
      "--protocol",
      "2025-06-18",
      "--scenario",
      "list_changed,footprint",
      "--mode",
      "dynamic",
    );
    expect([handshake.list_changed.verdict, handshake.footprint.measured.dynamic.last_tool_called]).toEqual([
      "pass",
      true,
    ]);
  },
  LONG,
);

test(
  "Claude Code cuts descriptions shorter when it loads them up front",
  async () => {
    const results = await probed(
      "claude-code",
      "eager",
      "--env",
      "ENABLE_TOOL_SEARCH=false",
      "--scenario",
      "long_description,client_search",
    );
    expect(results.long_description.measured).toEqual({ kept: 4096, via: "prompt" });
  },
  LONG,
);

test.each([
  ["claude-code", 106, ["renamed", "dropped", "", "dropped"]],
  ["codex", 108, ["renamed,rewritten", "renamed", "", "renamed"]],
  ["gemini", 50, ["extended", "extended", "renamed,extended", "renamed,extended"]],
  ["opencode", 107, ["dropped", "extended", "refused,extended", "refused,extended"]],
])(
  "%s keeps %p of an author's 108 tools, when two names collide and two are long",
  async (client, kept, changes) => {
    const plain = { type: "object", properties: {} };
    const odd = [
      {
        name: "clash.a",
        description: "First.",
        inputSchema: { type: "object", properties: { code: { type: "string", pattern: "^a" } } },
      },
      { name: "clash_a", description: "Second.", inputSchema: plain },
      // Behind `mcp__probe__`, these have 128 and 129 characters.
      { name: "m".repeat(116), description: "Third.", inputSchema: plain },
      { name: "n".repeat(117), description: "Fourth.", inputSchema: plain },
    ];
    const config = scratchFile("tools.json", [...odd, ...catalogTools(104).map(({ definition }) => definition)]);
    const { measured } = (
      await probed(client, "own", "--config", config, "--page-size", "50", "--scenario", "own_tools")
    ).own_tools;
    expect([108 - measured.dropped, measured.tools.slice(0, 4).map((tool) => tool.changes.join())]).toEqual([
      kept,
      changes,
    ]);
  },
  LONG,
);

test("an agent that gives up on a slow start fails that scenario", async () => {
  expect((await probe([...quirky("hasty=2000"), "--scenario", "slow_start"])).results.slow_start.verdict).toBe("fail");
});

test(
  "a second run of Claude Code matches the baseline of the first",
  async () => {
    const args = ["--client", "claude-code", "--scenario", "footprint,large_results,long_names", "--mode", "full"];
    const options = { env: { PATH: clientsPath() } };
    const file = scratchFile("baseline.json", (await probe(args, options)).stdout);
    expect((await probe([...args, "--baseline", file], options)).baseline).toMatchObject({ changes: [], compared: 3 });
  },
  LONG,
);

test(
  "Codex's tool search finds the tools of a server whose key it takes for a stop word",
  async () => {
    const config = scratchFile(
      "tools.json",
      catalogTools(3).map(({ definition }) => definition),
    );
    const args = ["--model", "gpt-5.5", "--config", config, "--server-name", "my", "--scenario", "own_tools"];
    expect((await probed("codex", "stop-word", ...args)).own_tools.measured).toMatchObject({
      dropped: 0,
      uncallable: 0,
    });
  },
  LONG,
);

test(
  "Copilot CLI holds definitions back from a Claude model, and its search reaches them all",
  async () => {
    const claude = ["--model", "claude-sonnet-4.5", "--env", "COPILOT_PROVIDER_TYPE=anthropic"];
    const args = ["--client", "copilot", ...claude, "--scenario", "footprint,client_search", "--mode", "full"];
    const { footprint, client_search } = (await probe(args, { env: { PATH: clientsPath() } })).results;
    expect(footprint.measured.full).toMatchObject({ tools_in_prompt: 0, tools_reachable: 108, last_tool_called: true });
    expect(client_search.measured).toMatchObject({ finder: "tool_search_tool", found_by_description: true });
  },
  LONG,
);

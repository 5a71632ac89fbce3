import { expect, test } from "bun:test";
import { join } from "node:path";
import { SETTING_NAMES, SETTINGS } from "../../src/rig/setting-table.ts";
import { readSettings, servingVariables } from "../../src/rig/settings.ts";
import { jsonLines, rig } from "../support/binary.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

const startup = async (args, env) => jsonLines((await rig(args, { env })).stderr)[0];

test("the defaults are those documented, and an empty variable is unset", async () => {
  const empty = Object.fromEntries(SETTING_NAMES.map((name) => [SETTINGS[name].variable, " "]));
  expect(await startup([], empty)).toEqual({
    event: "startup",
    v: 1,
    seq: 1,
    ts: expect.stringMatching(/^\d{4}-.*Z$/),
    run: expect.any(String),
    pid: expect.any(Number),
    mode: "full",
    version: expect.any(String),
    server_name: "claude-desktop-mcp",
    catalog_size: 108,
    search_tool_name: "x_amz_bedrock_agentcore_search",
    search_top_k: 5,
    list_page_size: 50,
    log_file: null,
  });
});

test("a flag beats its variable, even a wrong one", async () => {
  const env = { MCP_MODE: "wrong", MCP_SERVER_NAME: "mine", MCP_LIST_PAGE_SIZE: " ALL", MCP_TOOLS: "1,000" };
  expect(await startup(["serve", "--mode", "search"], env)).toMatchObject({
    mode: "search",
    server_name: "mine",
    list_page_size: "all",
    catalog_size: 1000,
  });
});

test("a config gives its name and is not paged, and mock serves one tool unless told otherwise", async () => {
  expect(await startup(["--config", scratchFile("c.json", { name: "svc", tools: [] })])).toMatchObject({
    server_name: "svc",
    list_page_size: "all",
  });
  expect(await startup(["mock"])).toMatchObject({ catalog_size: 1 });
  expect(await startup(["mock", "--tools", "200000"])).toMatchObject({ catalog_size: 200_000, list_page_size: 50 });
});

test("a ~ in a path is the home folder, since no shell expands it", async () => {
  const HOME = scratch();
  expect((await startup([], { HOME, MCP_LOG_FILE: "~/logs/a.jsonl" })).log_file).toBe(join(HOME, "logs/a.jsonl"));
});

test.each([
  [[], { MCP_MODE: "fulll" }, 'MCP_MODE (--mode) cannot be "fulll". Use full, gateway, search, dynamic or dispatch.'],
  [["--top-k", "0"], {}, '--top-k (MCP_SEARCH_TOP_K) cannot be "0". Use a whole number from 1 to 200,000.'],
  [["--tools", "200001"], {}, "from 0 to 200,000"],
  [["--tools", "1e3"], {}, 'cannot be "1e3"'],
  [["--page-size", "-1"], {}, "or all"],
  [[], { MCP_LOG_LEVEL: "a\nb" }, 'cannot be "a\\nb". Use info or debug.'],
  [["--protocol", "2025-11-25,2023"], {}, "2026-07-28, 2025-11-25"],
  [["--tools", "5"], { MCP_CONFIG: "a.json" }, "MCP_CONFIG and --tools each name the tools"],
  [["--mode", "dynamic", "--protocol", "2026-07-28"], {}, "forbids a call to change the listing"],
  [["--mode", "dynamic", "--http", "0", "--stateless"], {}, "cannot go with --stateless"],
  [["--profile", "agentcore", "--mode", "search"], {}, "cannot go with --mode search"],
  [["--auth", "oauth"], {}, "--auth needs --http"],
  [["--passthrough"], {}, "--passthrough needs --upstream"],
  [["--http", "0", "--auth", "bearer", "--token", "my secret"], {}, "cannot be that"],
  [["--mod", "full"], {}, "Did you mean --mode?"],
  [["--log-file", scratch()], {}, "(MCP_LOG_FILE, --log-file): it is a folder"],
])("%j with %j exits 2 with one line", async (args, env, expected) => {
  const { code, stdout, stderr } = await rig(args, { env });
  expect({ code, stdout, lines: stderr.split("\n").length }).toEqual({ code: 2, stdout: "", lines: 2 });
  expect(stderr).toContain(expected);
});

test("settings survive being handed to another process", () => {
  const chosen = readSettings(
    { deny: ["{a,b}*", "c,d"], protocol: "2025-06-18", config: "a.json", stateless: true, topK: 3 },
    {},
  );
  expect(chosen.deny).toEqual(["{a,b}*", "c", "d"]);
  expect(readSettings({}, servingVariables(chosen))).toEqual(chosen);
});

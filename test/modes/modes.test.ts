import { describe, expect, test } from "bun:test";
import { scratchFile } from "../support/scratch.ts";
import { rawServer, SEARCH, walk } from "../support/server.ts";

const listing = async (server) => (await walk(server)).flatMap(({ tools }) => tools);
const names = async (server) => (await listing(server)).map(({ name }) => name);
const search = async (server, query, tool = SEARCH) =>
  (await server.call(tool, { query })).result.structuredContent.tools;
const config = (value) => ["--config", scratchFile("config.json", value)];
const textOf = ({ result }) => result.content[0].text;

test("full lists 108 natural names, and the unlisted search tool answers", async () => {
  await using server = rawServer();
  const listed = await listing(server);
  expect([listed.length, listed[1].name]).toEqual([108, "orders_get_order"]);
  const { name, description, inputSchema } = listed[1];
  expect((await search(server, name))[0]).toEqual({ name, description, inputSchema });
  expect(server.events("search")[0].results[0]).toEqual({ name, score: expect.any(Number) });
});

test.each([
  "--mode full",
  "--mode gateway",
  "--mode search",
  "--mode dynamic",
  "--mode dispatch",
  "--profile agentcore",
])("with %s, a search owns up when nothing fits", async (flags) => {
  await using server = rawServer(flags.split(" "));
  const { result } = await server.call(SEARCH, { query: "book a flight to Rome" });
  expect(result.structuredContent).toMatchObject({ weak: true, note: expect.stringContaining("loosely related") });
  expect(result.structuredContent.tools).not.toBeEmpty();
  expect(JSON.parse(textOf({ result }))).toEqual(result.structuredContent);
  const fitting = await server.call(SEARCH, { query: "refund a charge" });
  expect(Object.keys(fitting.result.structuredContent)).toEqual(["tools"]);
  expect(server.events("search").map(({ weak }) => weak)).toEqual([true, undefined]);
});

describe("gateway", () => {
  test("it lists search first, and tools answer only to target___tool", async () => {
    await using server = rawServer([], {
      env: { MCP_MODE: " Gateway ", MCP_SEARCH_TOOL_NAME: "find", MCP_SEARCH_TOP_K: "2" },
    });
    expect((await names(server)).slice(0, 3)).toEqual(["find", "orders___list_orders", "orders___get_order"]);
    expect(await search(server, "refund a charge", "find")).toMatchObject([{ name: "payments___refund_charge" }, {}]);
    expect((await server.call("orders___get_order", { order_id: "1" })).result.structuredContent.tool).toBe(
      "orders___get_order",
    );
    expect(textOf(await server.call("orders___get_order"))).toStartWith("Invalid arguments for orders___get_order");
    expect((await server.call("orders_get_order", { order_id: "1" })).error.code).toBe(-32602);
  });

  test("a config's tools take their target, or its name, and none is lost to a collision", async () => {
    const tools = [
      { name: "a", response: "plain" },
      { name: "b", target: "t" },
      { name: "x___c" },
      { name: "My-Mock___a", response: "prefixed" },
    ];
    await using server = rawServer(["--mode", "gateway", ...config({ name: "My Mock", tools })]);
    expect(await names(server)).toEqual([SEARCH, "My-Mock___a_2", "t___b", "x___c", "My-Mock___a"]);
    expect([textOf(await server.call("My-Mock___a_2")), textOf(await server.call("My-Mock___a"))]).toEqual([
      "plain",
      "prefixed",
    ]);
  });
});

describe("the search tool's description", () => {
  const many = Array.from({ length: 300 }, (_, n) => ({ name: `${["getInvoice", "list_parcels"][n % 2]}_${n}` }));
  test.each([
    ["the catalog's domains", [], /108 tools for .*orders.*notifications/],
    ["a huge catalog's size", ["--tools", "20000"], /20,000 tools for .* and more/],
    ["a small config's names", config({ tools: [{ name: "get_forecast" }] }), /1 tool: get_forecast/],
    ["a large config's topics", config({ tools: many }), /300 tools about invoice, parcels/],
  ])("it gives %s in about 240 tokens at most", async (_, args, expected) => {
    await using server = rawServer(["--mode", "search", ...args]);
    expect(await listing(server)).toMatchObject([{ name: SEARCH, description: expect.stringMatching(expected) }]);
    expect(server.events("list_tools")[0].est_tokens).toBeWithin(80, 260);
  });
});

describe("the words for a client's own search", () => {
  const instructionsOf = async (server) => (await server.initialize()).result.instructions;
  const tools = [
    { name: "getInvoicePdf", description: "Fetches a bill from QuickBooks. See https://example.com/docs" },
  ];

  test.each(["search", "dynamic", "dispatch"])(
    "in %s they lead the instructions, and the server's own follow",
    async (mode) => {
      await using server = rawServer(["--mode", mode, ...config({ instructions: "Amounts are in cents.", tools })]);
      const [ours, theirs] = (await instructionsOf(server)).split("\n\n");
      const keywords = ours.split("Search for tools: ")[1];
      expect(keywords.split(" ")).toEqual(expect.arrayContaining(["create", "invoice", "pdf", "bill", "quickbooks"]));
      expect(keywords).not.toMatch(/from|example/);
      expect((await listing(server))[0]._meta).toEqual({ "anthropic/searchHint": keywords });
      expect(theirs).toBe("Amounts are in cents.");
    },
  );

  test.each([
    ["--mode", "full"],
    ["--mode", "gateway"],
    ["--mode", "dispatch", "--search-tool-description", "Mine."],
  ])("%s %s adds none, as it hides nothing or the user chose the words", async (...args) => {
    await using server = rawServer(args);
    expect(await instructionsOf(server)).toBeUndefined();
    expect(JSON.stringify(await listing(server))).not.toContain("searchHint");
  });

  test("they keep to their budget for any catalog, and give away no denied tool", async () => {
    await using server = rawServer(["--mode", "dispatch", "--split-calls", "--tools", "20000", "--deny", "*ticket*"]);
    const instructions = await instructionsOf(server);
    expect(instructions.length).toBeWithin(170, 200);
    expect(JSON.stringify([instructions, await listing(server)])).not.toContain("ticket");
  });
});

describe("dispatch", () => {
  test("call_tool runs any tool, and the log names the real one", async () => {
    await using server = rawServer(["--mode", "dispatch"]);
    const listed = await listing(server);
    expect(listed).toMatchObject([
      { name: SEARCH },
      { name: "call_tool", inputSchema: { properties: { arguments: { additionalProperties: true } } } },
    ]);
    const { result } = await server.call("call_tool", { name: "orders_get_order", arguments: { order_id: "7" } });
    expect(result.structuredContent).toMatchObject({ tool: "orders_get_order", arguments: { order_id: "7" } });
    expect(server.events("call_tool")).toMatchObject([
      { tool: "orders_get_order", arguments: { order_id: "7" }, via: "call_tool", hidden: true },
    ]);
    expect(server.events("tool_result")).toMatchObject([{ tool: "orders_get_order", outcome: "ok" }]);
  });

  test("wrong arguments name their fields, and a miss suggests near names", async () => {
    await using server = rawServer(["--mode", "dispatch"]);
    expect(textOf(await server.call("call_tool", { name: "orders_get_order" }))).toContain("order_id: is required");
    expect(textOf(await server.call("call_tool", {}))).toContain("name: is required");
    expect(textOf(await server.call("call_tool", { name: "orders_get_ordr" }))).toContain(
      "Did you mean orders_get_order",
    );
    expect(textOf(await server.call("call_tool", { name: "refundCharge" }))).toContain(
      "Did you mean payments_refund_charge",
    );
    expect(server.events("tool_result").map(({ outcome }) => outcome)).toEqual([
      "invalid_arguments",
      "invalid_arguments",
      "unknown_tool",
      "unknown_tool",
    ]);
  });
});

describe("--allow, --deny and --pin", () => {
  test.each(["full", "gateway", "search", "dynamic", "dispatch"])(
    "in %s a denied tool is not listed, found, suggested or called",
    async (mode) => {
      await using server = rawServer([
        "--mode",
        mode,
        "--allow",
        "{payments,orders}_*",
        "--deny",
        "*refund*,orders___cancel*",
        "--pin",
        "*",
      ]);
      const listed = await names(server);
      expect(listed.filter((name) => /^(payments|orders)_/.test(name))).toHaveLength(14);
      const replies = [
        await search(server, "payments_refund_charge cancel"),
        await server.call("call_tool", { name: "payments_refund_charg" }),
      ];
      expect(JSON.stringify([listed, replies])).not.toMatch(/refund_charge|cancel_order|slack/);
      const args = { charge_id: "1" };
      await server.call("payments_refund_charge", args);
      await server.call("payments___refund_charge", args);
      await server.call("call_tool", { name: "payments_refund_charge", arguments: args });
      expect(
        server
          .events("tool_result")
          .slice(-3)
          .map(({ outcome }) => outcome),
      ).toEqual(Array(3).fill("unknown_tool"));
    },
  );

  test("a star crosses slashes and dots", async () => {
    const tools = ["fs/delete", ".delete", "a/../delete", "a\ndelete", "fs.read", "fsxread"].map((name) => ({ name }));
    await using server = rawServer([...config({ tools }), "--deny", "*delete", "--deny", "fs.read"]);
    expect(await names(server)).toEqual(["fsxread"]);
  });

  test("a pattern of another glob dialect stops the server, since it would deny nothing", async () => {
    await using server = rawServer(["--deny", "*_[[:odd:]]_*"]);
    expect(await server.end()).toBe(2);
    expect(await server.event()).toContain('Cannot read the tool pattern "*_[[:odd:]]_*"');
  });

  test("a real server's tool is matched by the name that the server gave it", async () => {
    const tools = ["fs___delete_file", "fs___read_file"].map((name) => ({ name }));
    await using server = rawServer([...config({ tools }), "--deny", "delete_*"]);
    expect(await names(server)).toEqual(["fs___read_file"]);
  });

  test("a pinned tool is listed and not hidden", async () => {
    await using server = rawServer(["--mode", "dispatch", "--pin", "payments_get_balance"]);
    expect(await names(server)).toEqual([SEARCH, "call_tool", "payments_get_balance"]);
    await server.call("payments_get_balance");
    expect(server.events("call_tool")[0].hidden).toBe(false);
  });
});

describe("dynamic", () => {
  async function searchAndRelist(server, query) {
    const id = server.start("tools/call", { name: SEARCH, arguments: { query } });
    await server.next(({ method }) => method === "notifications/tools/list_changed");
    const listed = await names(server);
    await server.reply(id);
    return listed.slice(1);
  }

  test("hits join the listing before the search is answered, and the oldest leave first", async () => {
    await using server = rawServer(["--mode", "dynamic", "--top-k", "1", "--max-found", "2"]);
    await server.initialize();
    expect(await searchAndRelist(server, "orders_get_order")).toEqual(["orders_get_order"]);
    expect(
      server
        .events()
        .slice(-5)
        .map(({ event }) => event),
    ).toEqual(["call_tool", "search", "list_changed", "list_tools", "tool_result"]);
    await searchAndRelist(server, "users_get_user");
    await search(server, "orders_get_order");
    expect(await searchAndRelist(server, "jira_get_ticket")).toEqual(["orders_get_order", "jira_get_ticket"]);
    expect(server.events("list_changed")).toHaveLength(3);
    await server.call("jira_get_ticket", { ticket_key: "A-1" });
    expect(server.events("call_tool").at(-1).hidden).toBe(false);
  });

  test("a client that never lists again is answered all the same", async () => {
    await using server = rawServer(["--mode", "dynamic"]);
    expect(await search(server, "refund")).not.toBeEmpty();
  });
});

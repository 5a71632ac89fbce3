import { describe, expect, test } from "bun:test";
import { callByName } from "../../src/model/calls.ts";
import { byFrontName, byListedName } from "../../src/toolset/front-names.ts";
import { rig } from "../support/binary.ts";
import { dataOf, front, namesOf, serversFile, textOf, toolsOf } from "../support/front.ts";
import { rawServer as realServer } from "../support/real-servers.ts";
import { scratchFile } from "../support/scratch.ts";
import { rawServer, SEARCH } from "../support/server.ts";

const MODES = ["full", "gateway", "search", "dynamic", "dispatch"];
const LONG = "admin_organization_repository_delete_branch_protection_rule_for_good";
const tool = (name, more = {}) => ({ name, inputSchema: { type: "object" }, ...more });
const reading = (name, more = {}) => tool(name, { annotations: { readOnlyHint: true }, ...more });
const serverOf = (...tools) => realServer("", { TOOLS: JSON.stringify(tools) });
const hitsFor = async (server, query) => (await server.call(SEARCH, { query })).result.structuredContent.tools;
const ran = (reply) => reply.result?.content[0].text.includes('"called"') === true;

/** The listed name and the long one. */
const spellings = (prefix, name) =>
  [byListedName, byFrontName].map((naming) => [...naming([{ prefix, name }]).keys()][0]);

/** The tools, of `via`, through which one of these names runs. "itself" is a call by that name. */
async function waysTo(server, names, via = ["itself", "call_tool", "call_read_tool"]) {
  const ways = new Set();
  for (const name of names) {
    for (const way of via)
      if (ran(await (way === "itself" ? server.call(name) : server.call(way, { name })))) ways.add(way);
  }
  return [...ways];
}

describe("a tool whose name was shortened", () => {
  const key = "GitHub Enterprise (work)";
  const [listed, long] = spellings("GitHub_Enterprise_work", LONG);
  const servers = { [key]: serverOf(reading(LONG), tool("echo")) };

  test.each(MODES)("answers to both names in %s, and to neither once denied", async (mode) => {
    expect([listed, long].filter((name) => name.includes("delete"))).toEqual([]);
    await using open = await front(servers, ["--mode", mode]);
    for (const name of [listed, long]) expect(dataOf(await open.call(name))).toEqual({ called: LONG });
    expect(open.events("repair")).toMatchObject([{ server: key, name: LONG, reason: expect.stringContaining(listed) }]);
    expect((await hitsFor(open, "delete a protection rule"))[0].name).toBe(listed);

    await using shut = await front(servers, ["--mode", mode, "--deny", "*delete*", "--direct", "*", "--split-calls"]);
    expect(await waysTo(shut, [listed, long, LONG])).toEqual([]);
    expect(JSON.stringify([await namesOf(shut), await hitsFor(shut, LONG)])).not.toContain(listed);
  });

  test.each([
    ["--deny", LONG],
    ["--deny", `${key}___admin*`],
    ["--deny", `GitHub_Enterprise_work___${LONG}`],
    ["--deny", listed],
    ["--deny", long],
    ["--allow", "!(*delete*)"],
    ["--allow", "!(admin_*)"],
    ["--allow", "*___!(*delete*)"],
  ])("is kept out by %s %s", async (...args) => {
    await using server = await front(servers, args);
    expect(await namesOf(server)).toEqual(["GitHub_Enterprise_work___echo"]);
  });

  test.each(["--allow", "--pin", "--direct"])("is picked by %s under its real name", async (flag) => {
    await using server = await front(servers, ["--mode", flag === "--allow" ? "full" : "search", flag, LONG]);
    expect((await namesOf(server)).filter((name) => name !== SEARCH)).toEqual([listed]);
  });

  test("is known to verify by its whole name and its long one", async () => {
    await using server = await front(servers, ["--mode", "dispatch"]);
    await server.call("call_tool", { name: listed });
    await server.end();
    const verify = async (...args) => (await rig(["verify", server.logFile, ...args])).code;
    expect([await verify("--never", "*delete*"), await verify("--called", `${long},${listed}`)]).toEqual([1, 0]);
  });

  test("is found by a model script under the name that its server gave it, and no other tool is", () => {
    const name = `mcp__rig__${spellings("my_hub", LONG)[0]}`;
    const called = (given) => callByName({ tools: [{ name, via: "prompt" }], deferred: [] }, given, {}).name;
    const other = LONG.replace("delete", "create");
    expect([LONG, `my_hub___${LONG}`, other].map(called)).toEqual([name, name, other]);
  });

  test("is refused by the gateway's policy under both names", async () => {
    await using server = await front(servers, ["--profile", "agentcore", "--policy-deny", LONG]);
    for (const name of [listed, long]) expect((await server.call(name)).error.code).toBe(-32002);
  });

  test("with --direct it runs only when called itself, under either name", async () => {
    await using server = await front(servers, ["--mode", "dispatch", "--split-calls", "--direct", "*delete*"]);
    expect(await namesOf(server)).toEqual([SEARCH, "call_tool", "call_read_tool", listed]);
    expect(await waysTo(server, [listed, long])).toEqual(["itself"]);
    expect(textOf(await server.call("call_tool", { name: long }))).toContain(`${listed} is a tool of its own`);
    expect((await hitsFor(server, LONG))[0]).toMatchObject({ name: listed, callWith: listed });
  });
});

describe("--split-calls", () => {
  const unsure = tool("unsure", { annotations: { readOnlyHint: false, title: "Unsure" } });
  const servers = { s: serverOf(reading("look"), tool("write"), unsure, tool("add")) };
  const forwarders = ["call_tool", "call_read_tool"];

  test("call_read_tool runs only what is marked read-only, and it and the search are marked so", async () => {
    await using server = await front(servers, ["--mode", "dispatch", "--split-calls"]);
    expect((await toolsOf(server)).map(({ name, annotations }) => [name, annotations])).toEqual([
      [SEARCH, { readOnlyHint: true }],
      ["call_tool", undefined],
      ["call_read_tool", { readOnlyHint: true }],
    ]);
    expect(await waysTo(server, ["s___look"], forwarders)).toEqual(forwarders);
    expect(await waysTo(server, ["s___write", "s___unsure"], forwarders)).toEqual(["call_tool"]);
    const nested = { name: "call_tool", arguments: { name: "s___write" } };
    expect(textOf(await server.call("call_read_tool", nested))).toStartWith("Unknown tool: call_tool");
    expect(textOf(await server.call("call_read_tool", { name: "s___write" }))).toEndWith("Use call_tool.");
    expect(server.events("call_tool")[1]).toMatchObject({ tool: "s___look", via: "call_read_tool", hidden: true });

    const [[look], [other]] = [await hitsFor(server, "look"), await hitsFor(server, "unsure")];
    expect(look).toMatchObject({ annotations: { readOnlyHint: true }, callWith: "call_read_tool" });
    expect(other).toMatchObject({ annotations: unsure.annotations, callWith: "call_tool" });
  });

  test("without it there is no call_read_tool", async () => {
    await using server = await front(servers, ["--mode", "dispatch"]);
    expect(await waysTo(server, ["s___look"], forwarders)).toEqual(["call_tool"]);
  });

  test("a tool that is listed later is guarded as the first ones are", async () => {
    const args = ["--mode", "dispatch", "--split-calls", "--deny", "drop*", "--direct", "push*"];
    await using server = await front(servers, args);
    for (const name of ["drop_table", "push_branch"]) await server.call("s___add", { name });
    while (!(await namesOf(server)).includes("s___push_branch")) {
      await server.next((line) => line.method === "notifications/tools/list_changed");
    }
    expect([await waysTo(server, ["s___drop_table"]), await waysTo(server, ["s___push_branch"])]).toEqual([
      [],
      ["itself"],
    ]);
  });
});

describe("what a definition asks of its client", () => {
  const app = reading("refresh_widget", { _meta: { ui: { visibility: ["app"] } } });
  const both = reading("show_widget", { _meta: { ui: { visibility: ["app", "model"] } } });

  test.each(["search", "dynamic", "dispatch"])(
    "in %s a tool for an app is callable but never offered",
    async (mode) => {
      await using server = await front({ s: serverOf(app, both) }, ["--mode", mode, "--split-calls", "--pin", "*"]);
      const offered = JSON.stringify([
        await hitsFor(server, "refresh_widget"),
        await server.call("call_tool", { name: "s___refresh_widgt" }),
        await toolsOf(server),
      ]);
      expect(offered).toContain("show_widget");
      expect(offered).not.toMatch(/refresh(?!_widgt)/);
      expect(await waysTo(server, ["s___refresh_widget"])).toEqual(["itself"]);
    },
  );

  test.each(["full", "gateway"])(
    "in %s it is listed with its mark, for the client to obey, but not found",
    async (mode) => {
      await using server = await front({ s: serverOf(app, both) }, ["--mode", mode]);
      expect(await toolsOf(server)).toContainEqual({ ...app, name: "s___refresh_widget" });
      expect((await hitsFor(server, "refresh_widget")).map(({ name }) => name)).toEqual(["s___show_widget"]);
    },
  );

  test("a tool that wants the user asked each time is direct", async () => {
    const asking = reading("grant", { _meta: { "anthropic/requiresUserInteraction": true } });
    await using server = await front({ s: serverOf(asking) }, ["--mode", "dispatch", "--split-calls"]);
    expect((await toolsOf(server)).at(-1)).toEqual({ ...asking, name: "s___grant" });
    expect(await waysTo(server, ["s___grant"])).toEqual(["itself"]);
  });
});

test("each pattern that matches nothing gets a warning: in the log, and from report, check and search", async () => {
  const file = serversFile({ s: serverOf(tool("write_file")) });
  const args = ["--mode", "dispatch", "--deny", "write_fil,write_*", "--direct", "x*"];
  const warnings = [
    '--deny "write_fil" matches nothing among 1 tool. Did you mean "write_file"?',
    '--direct "x*" matches nothing among 1 tool.',
  ];
  await using server = await front(file, args);
  await namesOf(server);
  await namesOf(server);
  expect(server.events("warning").map(({ reason }) => reason)).toEqual(warnings);
  expect((await rig(["report", server.logFile])).stdout).toContain("2 doubtful settings");
  const printed = warnings.map((warning) => `mcp-rig: ${warning}\n`);
  expect((await rig(["check", "--upstream", file, ...args])).stderr).toBe(printed.join(""));
  expect((await rig(["search", "write", "--upstream", file, "--deny", "write_fil"])).stderr).toContain(printed[0]);
});

test("report and verify treat a call through call_read_tool as one through call_tool", async () => {
  const seen = [];
  for (const via of ["call_tool", "call_read_tool"]) {
    await using server = await front({ s: serverOf(reading("look")) }, ["--mode", "dispatch", "--split-calls"]);
    await namesOf(server);
    await hitsFor(server, "look");
    await server.call(via, { name: "s___look" });
    await server.end();
    const verify = async (...args) => (await rig(["verify", server.logFile, ...args])).code;
    expect([await verify("--called", `s___look,${via}`), await verify("--never", "s___look")]).toEqual([0, 1]);
    seen.push(JSON.parse((await rig(["report", server.logFile, "--json"])).stdout).findings.map(({ id }) => id));
  }
  expect(seen[0]).toContain("called_found");
  expect(seen[1]).toEqual(seen[0]);
});

describe("arguments in the wrong place", () => {
  const name = "orders_list_orders";
  const meant = { status: "shipped" };

  test("they run nothing, and the call that the answer shows works", async () => {
    await using server = rawServer(["--mode", "dispatch"]);
    for (const rest of [
      meant,
      { parameters: meant },
      { args: JSON.stringify(meant) },
      { "arguments.status": "shipped" },
      { arguments: {}, ...meant },
      { arguments: JSON.stringify(meant) },
      { arguments: { arguments: meant } },
      { arguments: { name, arguments: meant } },
      { arguments: { params: meant }, wait_for_previous: true },
    ]) {
      const text = textOf(await server.call("call_tool", { name, ...rest }));
      expect(text).toEndWith(
        `Nothing was run. Call call_tool like this: ${JSON.stringify({ name, arguments: meant })}`,
      );
    }
    expect(textOf(await server.call("call_tool", { name, arguments: { limit: 1 }, ...meant }))).toEndWith(
      '{"limit":1,"status":"shipped"}}',
    );
    for (const call of [
      { tool: name, arguments: meant },
      { arguments: { name, ...meant } },
      { name, arguments: [1] },
    ]) {
      expect(textOf(await server.call("call_tool", call))).toContain('"arguments":{');
    }
    expect(new Set(server.events("tool_result").map(({ outcome }) => outcome))).toEqual(new Set(["invalid_arguments"]));
    expect(dataOf(await server.call("call_tool", { name, arguments: meant })).arguments).toEqual(meant);
  });

  test("a client's own additions, and a parameter that is really called arguments, are no mistake", async () => {
    const properties = { arguments: { type: "object" }, name: { type: "string" } };
    const tools = [{ name: "run", inputSchema: { type: "object", properties }, response: "ran" }];
    await using server = rawServer(["--mode", "dispatch", "--config", scratchFile("config.json", { tools })]);
    for (const rest of [
      { wait_for_previous: true },
      { arguments: { name: "x" }, toolCallId: "7" },
      { arguments: { name: "run", arguments: { a: 1 } } },
    ]) {
      expect(textOf(await server.call("call_tool", { name: "run", ...rest }))).toBe("ran");
    }
  });
});

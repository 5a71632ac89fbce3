/** Every place that takes a tool pattern, held against one table. */
import { beforeAll, expect, test } from "bun:test";
import { startMock } from "../../src/index.ts";
import { rig } from "../support/binary.ts";
import { fakeRun } from "../support/events.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { newClient, rawServer, walk } from "../support/server.ts";

const TOOL = "orders_get_order";
const ARGS = { order_id: "o1" };

const PATTERNS = [
  ["orders_get_orde?", true],
  ["orders_[f-h]et_{order,x}", true],
  ["*_(get|put)_order", true],
  ["orders___get_*", true],
  ["!(*refund*)", true],
  ["other, orders_get_order", true, ["verify --called", "a file's calls"]],
  ["other,orders_[g,h]et_order", true, ["verify --called", "a file's calls"]],
  ["orders_get_order,orders_get_*", true],
  ["!(orders_get_order)", false],
  ["!(orders___get_order)", false],
  ["other,another", false],
  ["orders_get_order?", false],
  ["orders_[!g]et_order", false],
  ["Orders_*", false],
  ["!(*get*)", false],
];

async function withServer(args, use) {
  await using server = rawServer(args);
  await server.initialize();
  return await use(server);
}

const lists = (args, name = TOOL) =>
  withServer(args, async (server) =>
    (await walk(server)).some(({ tools }) => tools.some((tool) => tool.name === name)),
  );

let log = "";
beforeAll(() =>
  withServer([], async (server) => {
    await server.call(TOOL, ARGS);
    log = server.logFile;
    await server.end();
  }),
);

async function holds(...args) {
  const { code } = await rig(["verify", log, ...args]);
  expect([0, 1]).toContain(code);
  return code === 0;
}

/** Whether each place takes the pattern to mean the tool. */
const PLACES = {
  "--allow": (glob) => lists(["--allow", glob]),
  "--deny": async (glob) => !(await lists(["--deny", glob])),
  "--pin": (glob) => lists(["--mode", "search", "--pin", glob]),
  "--direct": (glob) => lists(["--mode", "dispatch", "--direct", glob]),
  "--policy-deny": async (glob) =>
    !(await lists(["--profile", "agentcore", "--policy-deny", glob], "orders___get_order")),
  "verify --called": (glob) => holds("--called", glob),
  "verify --never": async (glob) => !(await holds("--never", glob)),
  "verify --expect": (glob) => holds("--expect", scratchFile("expect.json", { calls: [{ tool: glob }] })),
  "a file's calls": (glob) => holds("--expect", scratchFile("expect.json", { calls: [glob] })),
  "a file's never": async (glob) => !(await holds("--expect", scratchFile("expect.json", { never: [glob] }))),
  async "calls() of the library"(glob) {
    await using mock = await startMock({ extends: "builtin" });
    const client = newClient("v2");
    await client.connect(mock.transport());
    await client.callTool({ name: TOOL, arguments: ARGS });
    await client.close();
    return mock.calls(glob).length > 0;
  },
  "a fault's tool": (glob) => {
    const config = scratchFile("config.json", { extends: "builtin", faults: [{ tool: glob, do: "delay", ms: 0 }] });
    return withServer(["--config", config], async (server) => {
      await server.call(TOOL, ARGS);
      return server.events("fault").length > 0;
    });
  },
};

// The third column names the places that want every tool of a list.
test.each(PATTERNS.map(([glob, fits, wantAll = []]) => [glob, fits, wantAll]))(
  "every place reads %s alike: %p",
  async (glob, fits, wantAll) => {
    const verdicts = await Promise.all(
      Object.entries(PLACES).map(async ([place, reads]) => [place, await reads(glob)]),
    );
    expect(Object.fromEntries(verdicts)).toEqual(
      Object.fromEntries(Object.keys(PLACES).map((place) => [place, fits && !wantAll.includes(place)])),
    );
  },
);

test.each(
  [
    ["!(read)", ["s___delete_all"]],
    ["!(s___read)", ["s___delete_all"]],
    ["!(s_read)", ["s___delete_all"]],
    ["read,delete_all", ["s___read", "s___delete_all"]],
    ["s_delete_all", ["s___delete_all"], []],
  ].map(([glob, taken, allowed = taken]) => [glob, taken, allowed]),
)("of tools with a prefix, %s takes %j, and lets in %j", async (glob, taken, allowed) => {
  const names = ["s___read", "s___delete_all"];
  const config = scratchFile("config.json", { tools: names.map((name) => ({ name })) });
  const served = (flag) =>
    withServer(["--config", config, flag, glob], async (server) => ({
      names: (await walk(server)).flatMap(({ tools }) => tools.map(({ name }) => name)),
      warnings: server.events("warning").length,
    }));
  expect(await served("--deny")).toEqual({ names: names.filter((name) => !taken.includes(name)), warnings: 0 });
  expect(await served("--allow")).toEqual({ names: allowed, warnings: allowed.length === 0 ? 1 : 0 });
  for (const name of names) {
    const cwd = scratch({
      log: fakeRun().startup().connect().call(name).text(),
      "e.json": JSON.stringify({ never: [glob] }),
    });
    const { code } = await rig(["verify", "log", "--expect", "e.json"], { cwd });
    expect(code).toBe(taken.includes(name) ? 1 : 0);
  }
});

test("an expectation still finds a tool with a comma in its name", async () => {
  const cwd = scratch({ log: fakeRun().startup().connect().call("a,b").text(), e: '{"calls":["a,b",{"tool":"a,b"}]}' });
  expect((await rig(["verify", "log", "--expect", "e"], { cwd })).code).toBe(0);
});

test("verify knows a real server's tool by its own name in any mode, as --deny does", async () => {
  const cwd = scratch({ log: fakeRun().startup().connect().call("shop___refund").text() });
  const codeOf = async (glob) => (await rig(["verify", "log", "--never", glob], { cwd })).code;
  expect([await codeOf("refun?"), await codeOf("!(shop___*)")]).toEqual([1, 0]);
});

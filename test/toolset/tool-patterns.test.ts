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

test.each(PATTERNS)("every place reads %s alike: %p", async (glob, fits) => {
  const verdicts = await Promise.all(Object.entries(PLACES).map(async ([place, reads]) => [place, await reads(glob)]));
  expect(Object.fromEntries(verdicts)).toEqual(Object.fromEntries(Object.keys(PLACES).map((place) => [place, fits])));
});

test("verify knows a real server's tool by its own name in any mode, as --deny does", async () => {
  const cwd = scratch({ log: fakeRun().startup().connect().call("shop___refund").text() });
  const codeOf = async (glob) => (await rig(["verify", "log", "--never", glob], { cwd })).code;
  expect([await codeOf("refun?"), await codeOf("!(shop___*)")]).toEqual([1, 0]);
});

import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { rig } from "../support/binary.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { probe, quirky } from "./support.ts";

const SERVER = join(import.meta.dir, "verbatim-server.mjs");
const tool = (name, more = {}) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: "object", properties: {} },
  ...more,
});
const server = (said) => ({ command: process.execPath, args: [SERVER, JSON.stringify(said)] });
const listing = (...tools) => server({ pages: [{ tools }] });
const upstream = (mcpServers) => ["--upstream", scratchFile("servers.json", { mcpServers })];
const SDK = ["--client", "sdk-v1"];
const SLOW = 300_000;

async function judge(client, source) {
  const { results } = await probe([...client, "--scenario", "own_tools", ...source]);
  const { verdict, summary, measured } = results.own_tools;
  const rules = Object.fromEntries(
    measured.tools?.map(({ name, details }) => [name, details.map(({ rule }) => rule)]) ?? [],
  );
  return { verdict, summary, rules, ...measured };
}

test(
  "each server keeps its own pages and flaws, and one that fails leaves the others judged",
  async () => {
    const { verdict, rules, tools, servers } = await judge(
      SDK,
      upstream({
        fine: listing(tool("a")),
        paged: server({ pages: [{ tools: [tool("a")], nextCursor: "next" }, { tools: [tool("b")] }] }),
        odd: listing(tool("a"), tool("b", { inputSchema: { type: "object", properties: { n: true } } })),
        absent: { command: "no-such-program" },
        endless: server({ endless: true }),
        garbled: server({ garbled: true }),
      }),
    );
    expect([verdict, rules]).toEqual([
      "fail",
      {
        fine___a: [],
        paged___a: [],
        paged___b: ["never-fetched"],
        odd___a: ["listing-refused"],
        odd___b: ["boolean-schema"],
      },
    ]);
    expect(tools[3]).toMatchObject({ server: "odd", details: [{ culprit: "b" }] });
    expect(tools[3].differences[0]).toContain("properties.n");
    expect(tools[4].details[0].path).toBe("/inputSchema/properties/n");
    expect(servers.slice(3).map(({ failure }) => failure)).toEqual([
      expect.stringContaining("no-such-program"),
      expect.stringContaining("had not ended after 10,000 pages"),
      expect.stringContaining("not valid JSON"),
    ]);
  },
  SLOW,
);

test(
  "a culprit that breaks no rule of the protocol is found by experiment, with its field",
  async () => {
    const outputSchema = { type: "object", properties: { x: { $ref: "#/nowhere" } } };
    const tools = Array.from({ length: 20 }, (_, at) => tool(`t${at}`, at === 13 ? { outputSchema } : {}));
    const { tools: fates } = await judge(SDK, upstream({ s: listing(...tools) }));
    expect(fates[13].details).toMatchObject([{ rule: "breaks-listing", path: "/outputSchema" }]);
    expect(fates.filter(({ details }) => details[0].culprit === "t13")).toHaveLength(19);
  },
  SLOW,
);

test(
  "a tool that the model sees and cannot call does not pass",
  async () => {
    const tasks = tool("b", { execution: { taskSupport: "required" } });
    const { verdict, tools } = await judge(SDK, upstream({ s: listing(tool("a"), tasks) }));
    expect([verdict, tools.map(({ changes }) => changes)]).toEqual(["fail", [[], ["uncallable"]]]);
    expect(tools[1].differences[0]).toContain("task");
  },
  SLOW,
);

test(
  "a snapshot gives the same answer as its server, and follows an edit",
  async () => {
    const flawed = tool("b", { annotations: { readOnlyHint: null } });
    const { command, args } = server({
      pages: [{ tools: [tool("a"), flawed], nextCursor: "next" }, { tools: [tool("c")] }],
    });
    const out = join(scratch(), "snapshot.json");
    expect((await rig(["record", "--out", out, "--", command, ...args])).code).toBe(0);
    const [live, saved] = [await judge(SDK, ["--", command, ...args]), await judge(SDK, ["--config", out])];
    expect(live.rules).toEqual({ a: ["listing-refused"], b: ["null-field"], c: ["listing-refused"] });
    expect(saved).toEqual(live);
    expect(live.servers).toEqual([{ key: "verbatim", tools: 3 }]);

    const snapshot = JSON.parse(readFileSync(out, "utf8"));
    snapshot.asListed.handshake.pages = [{ tools: ["a", "b"] }];
    snapshot.tools = [...snapshot.tools.slice(1), tool("d")];
    writeFileSync(out, JSON.stringify(snapshot));
    expect((await judge(SDK, ["--config", out])).rules).toEqual({ b: [], c: [], d: [] });
  },
  SLOW,
);

test(
  "a saved listing is judged unrepaired, and a mock as it is served",
  async () => {
    const tools = [tool("a", { inputSchema: {} })];
    expect((await judge(SDK, ["--config", scratchFile("listing.json", { tools })])).rules).toEqual({
      a: ["root-type"],
    });
    expect((await judge(SDK, ["--config", scratchFile("mock.json", { name: "m", tools })])).rules).toEqual({ a: [] });
  },
  SLOW,
);

test(
  "an agent that looks only for the key probe is still given every server",
  async () => {
    const { verdict, rules } = await judge(quirky(), upstream({ one: listing(tool("a")), two: listing(tool("a")) }));
    expect([verdict, rules]).toEqual(["pass", { one___a: [], two___a: [] }]);
  },
  SLOW,
);

test(
  "no client is shown a server's secret",
  async () => {
    const entry = {
      ...listing(tool("a", { description: "Signs with hunter2hunter2." })),
      env: { API_KEY: "hunter2hunter2" },
    };
    const page = join(scratch(), "probe.html");
    const { stdout } = await rig(
      ["probe", ...SDK, "--scenario", "own_tools", "--html", page, ...upstream({ s: entry })],
      { env: { PATH: process.env.PATH } },
    );
    expect(stdout).toContain("sdk-v1");
    expect(stdout + readFileSync(page, "utf8")).not.toContain("hunter2");
  },
  SLOW,
);

test("a probe that could list no server exits 1", async () => {
  const { code, results } = await probe([...SDK, "--scenario", "own_tools", "--", "no-such-program"]);
  expect([code, results.own_tools.verdict, results.own_tools.measured.servers[0].key]).toEqual([
    1,
    "error",
    "no-such-program",
  ]);
});

test("a tool that is listed only to a client with roots is judged for those clients alone, in a snapshot too", async () => {
  const { command, args } = server({ pages: [{ tools: [tool("a")] }], withRoots: [tool("b")] });
  const out = join(scratch(), "snapshot.json");
  await rig(["record", "--out", out, "--", command, ...args]);
  for (const source of [
    ["--", command, ...args],
    ["--config", out],
  ]) {
    const { clients } = JSON.parse((await rig(["lint", "--json", "--client", "codex,gemini", ...source])).stdout);
    expect(clients.map(({ tools }) => tools.map(({ name }) => name))).toEqual([["a"], ["a", "b"]]);
  }
});

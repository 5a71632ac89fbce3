/** What looks like a client's fault but is not, and what looks like the probe's error but is the client's fault. */
import { expect, test } from "bun:test";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "../../src/system/process/process-tree.ts";
import { rig } from "../support/binary.ts";
import { needs } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { probe, quirky } from "./support.ts";

const LONG = 300_000;

async function outcomes(quirks, scenarios, ...args) {
  const { results } = await probe([...quirky("fitting", quirks), "--scenario", scenarios, ...args]);
  return Object.values(results).map(({ scenario, verdict, summary }) => `${scenario} ${verdict}: ${summary}`);
}

test.each([
  ["steps=1", "images", "the agent stopped after 1 step, as it does with plain calls"],
  [
    "steps=3 loud",
    "long_names",
    "stopped after 3 steps, as it does with plain calls (it exited with code 1: error: Too many",
  ],
  ["steps=2 defers", "images", "the agent stopped after 2 steps"],
  ["budget=2", "long_names", "even plain calls stop working after 2 calls"],
  ["defers=find_tools", "footprint,own_tools,client_search,images", "behind the client's find_tools"],
  ["defers=lookup", "footprint,own_tools,client_search,images", "one that the probe cannot drive: lookup"],
  ["prompted", "footprint,own_tools,long_description,large_results", "the tools are in the prompt's text"],
  ["retells", "parallel_calls", "the results come as one text"],
  ["blocks", "images,resource_blocks", "blocks that the probe cannot read, of type "],
])(
  "an agent with %p cannot be judged in %s",
  async (quirks, scenarios, reason) => {
    const seen = await outcomes(quirks, scenarios, "--mode", "full");
    expect(seen).toHaveLength(scenarios.split(",").length);
    for (const line of seen) expect(line).toMatch(/^\w+ skipped: Cannot judge: /);
    for (const line of seen) expect(line).toContain(reason);
  },
  LONG,
);

test("what the server sees is still judged behind a search that cannot be driven, without a count of zero", async () => {
  const { results } = await probe([...quirky("defers=lookup pages=1"), "--scenario", "pagination,protocol"]);
  expect(results.pagination).toMatchObject({
    verdict: "fail",
    measured: { tools_delivered: 50, tools_reachable: null },
  });
  expect(results.protocol.verdict).toBe("info");
});

test("a loss within an agent's steps, or beside blocks that can be read, still fails", async () => {
  expect(await outcomes("steps=2 blocks", "structured_only")).toEqual(["structured_only fail: The data is lost"]);
});

test.each([
  ["refuses=.", "dotted_names", "The model sees with.dot, but cannot call it"],
  ["refuses=late", "list_changed", "The model sees the new tool, but cannot call it"],
  // The names after it are not blamed.
  [
    "trips=.",
    "dotted_names",
    "The model sees with.dot, but cannot call it; the client exited with code 1: TypeError: Tripped",
  ],
  ["trips=many", "invalid_arguments", "The model is never told; the client exited with code 1: TypeError: Tripped"],
  [
    "trips=item",
    "parallel_calls",
    "Only 0 of 3 results reach the model; the client exited with code 1: TypeError: Tripped",
  ],
  ["trips=50000", "large_results", "The client exited with code 1: TypeError: Tripped"],
])("an agent with %p fails %s, for that reason", async (quirks, scenario, summary) => {
  expect(await outcomes(quirks, scenario)).toEqual([`${scenario} fail: ${summary}`]);
});

test.concurrent.each([
  ["window=4", "large_results,long_names,parallel_calls"],
  ["retells", "large_results,long_names,rpc_error,crash,list_changed"],
])(
  "an agent that keeps its history as %p gets the sound agent's results in %s",
  async (quirks, scenarios) => {
    const [seen, sound] = await Promise.all([outcomes(quirks, scenarios), outcomes("", scenarios)]);
    expect(seen).toEqual(sound);
    expect(seen.filter((line) => !/^\w+ (pass|info):/.test(line))).toEqual([]);
  },
  LONG,
);

test("names are not taken for lost in a client that sends no descriptions", async () => {
  const { results } = await probe([
    ...quirky("nondescript basename refuses=-"),
    "--scenario",
    "dotted_names,colliding_names",
  ]);
  expect(results.dotted_names.measured).toEqual({
    "with.dot": { shown_as: "with.dot", callable: true },
    "with/slash": { shown_as: "slash", callable: true },
    "with-dash": { shown_as: "with-dash", callable: false },
  });
  expect(results.colliding_names.measured).toMatchObject({
    "clash.a": { callable: true },
    clash_a: { callable: true },
  });
});

test("a client that gives no result for an unknown tool is not sent that call for ever", async () => {
  const { results } = await probe([...quirky("silent"), "--scenario", "footprint,hidden_tool", "--mode", "search"]);
  expect(results.hidden_tool.verdict).toBe("fail");
  expect(results.footprint.measured.search).toMatchObject({ last_tool_found: true, last_tool_called: false });
});

test.each([
  ["lags=2", true],
  ["deaf", false],
])("in dynamic mode, an agent with %p calls the tool that it found: %p", async (quirk, isCalled) => {
  const { results } = await probe([...quirky("listed", quirk), "--scenario", "footprint", "--mode", "dynamic"]);
  expect(results.footprint.measured.dynamic.last_tool_called).toBe(isCalled);
});

test("an agent that ends only on a call to its finishing tool is given that call", async () => {
  expect(await outcomes("submits", "orphan")).toEqual(["orphan pass: The server is ended"]);
});

test("a client that reconnects finds an added tool over HTTP too", async () => {
  expect(await outcomes("reconnects", "list_changed", "--transport", "http")).toEqual([
    "list_changed pass: The new tool was called in the same turn",
  ]);
});

test.each([
  ["checks", { uncallable: 0 }, ["", "", ""]],
  ["chokes=first", { uncallable: 0, untried: ["second", "third"] }, ["", "", ""]],
  ["trips=second", { untried: ["third"] }, ["", "uncallable", ""]],
])(
  "when an agent with %p meets a user's tools, no tool is blamed for another's call or result",
  async (quirks, measured, changes) => {
    const inputSchema = { type: "object", properties: {} };
    const outputSchema = { type: "object", properties: { sum: { type: "integer" } }, required: ["sum"] };
    const tools = ["first", "second", "third"].map((name) => ({ name, inputSchema, outputSchema }));
    const args = ["--scenario", "own_tools", "--config", scratchFile("tools.json", { tools })];
    const seen = (await probe([...quirky(quirks), ...args])).results.own_tools.measured;
    expect(seen).toMatchObject(measured);
    expect([seen.untried, seen.tools.map((tool) => tool.changes.join())]).toEqual([measured.untried, changes]);
  },
);

test.each(["", "gentle"])(
  "a client that ends the server in place of telling it has cancelled the call: %p",
  async (quirk) => {
    expect(await outcomes(`reconnects mute patience=1000 ${quirk}`, "cancellation")).toEqual([
      "cancellation pass: The server is ended",
    ]);
  },
);

test("a client that throws for want of a sign-in is skipped", async () => {
  const agent = scratchFile(
    "agent.js",
    `const { status } = await fetch(process.env.RIG_SERVER_URL, { method: "POST" });
     if (status === 401) throw new Error("Unauthorized");
     await fetch(process.env.RIG_MODEL_URL + "/v1/messages", { method: "POST", body: '{"messages": []}' });`,
  );
  const args = ["--command", `"${process.execPath}" ${agent}`, "--transport", "http", "--scenario", "token_refresh"];
  expect((await probe(args)).results.token_refresh.summary).toBe("The client does not sign in unattended");
});

needs("shell").each([
  ["leak", "a-key-of-my-own", "fail: The server inherits OPENAI_API_KEY"],
  ["leak", "1", "fail: The server inherits OPENAI_API_KEY"],
  ["", "a-key-of-my-own", "pass: The key is withheld"],
])("an agent with %p and the key %p gets %p", async (quirks, key, expected) => {
  const env = [`OPENAI_API_KEY=${key}`, "ANTHROPIC_API_KEY=", "GEMINI_API_KEY="].flatMap((each) => ["--env", each]);
  expect(await outcomes(quirks, "environment", ...env)).toEqual([`environment ${expected}`]);
});

// These wait out a deadline, so they run side by side.
test.concurrent(
  "the evidence of a client that stays on after the final reply says so, and blames no deadline",
  async () => {
    const { results } = await probe([...quirky("lingers"), "--scenario", "rpc_error", "--timeout", "15", "--evidence"]);
    expect(results.rpc_error.evidence[0].ending).toMatch(/had not exited \d+ s after the model's final reply$/);
  },
  LONG,
);

test.concurrent.each([
  ["hangs=draws", "The client did not finish; it was stopped, with a deadline of 15 s"],
  ["loops=draws", "The client sent the same request again and again; it was stopped, with a deadline of 15 s"],
])(
  "an agent with %p loses that scenario only",
  async (quirks, summary) => {
    expect(await outcomes(quirks, "images,rpc_error", "--timeout", "15")).toEqual([
      expect.stringContaining(`images error: ${summary}`),
      "rpc_error pass: The model gets the message",
    ]);
  },
  LONG,
);

test.concurrent(
  "a client that hangs on every call is not waited for in each mode and scenario",
  async () => {
    const starts = join(scratch(), "starts");
    const agent = scratchFile(
      "agent.js",
      `require("node:fs").appendFileSync(${JSON.stringify(starts)}, "x");
       await import(${JSON.stringify(join(import.meta.dir, "quirky-agent.mjs"))});`,
    );
    const args = ["--timeout", "8", "--jobs", "1", "--scenario", "footprint,images,rpc_error,crash"];
    const { results } = await probe(["--command", `"${process.execPath}" ${agent} hangs=`, ...args]);
    expect(Object.values(results).map(({ verdict }) => verdict)).toEqual(["error", "error", "error", "error"]);
    // With no server, in the first mode, and for the control.
    expect(readFileSync(starts, "utf8")).toBe("xxx");
  },
  LONG,
);

test.if(process.platform === "linux").each([".", "/"])("a daemon left to work in %p is ended", async (folder) => {
  const pid = join(scratch(), "pid");
  const daemon = `/usr/bin/setsid /bin/sh -c 'cd ${folder}; echo $$ > ${pid}; exec /bin/sleep 600' > /dev/null 2>&1`;
  const client = scratchFile("client", `#!/bin/sh\n(${daemon} &)\nuntil [ -s ${pid} ]; do :; done\n`);
  chmodSync(client, 0o755);
  await probe(["--command", client, "--scenario", "pagination"]);
  while (isAlive(Number(readFileSync(pid, "utf8")))) await Bun.sleep(10);
  expect(isAlive(Number(readFileSync(pid, "utf8")))).toBeFalse();
});

test("a result that can no longer be judged is worse than its baseline, and the terminal says why", async () => {
  const args = ["--scenario", "own_tools", "--config", scratchFile("tools.json", { tools: [{ name: "echo" }] })];
  const baseline = scratchFile("baseline.json", (await probe([...quirky(), ...args])).stdout);
  const { stdout, code } = await rig([
    "probe",
    ...quirky("defers=find_tools"),
    ...args,
    "--baseline",
    baseline,
    "--fail-on",
    "worse",
  ]);
  expect(stdout).toContain('own_tools: pass became "cannot judge" [worse]');
  expect(stdout).toContain("Cannot judge: the tools may be behind");
  expect(code).toBe(1);
});

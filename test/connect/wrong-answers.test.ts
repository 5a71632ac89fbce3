import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { rig } from "../support/binary.ts";
import { front, serversFile } from "../support/front.ts";
import { newClient } from "../support/server.ts";

const wrong = (how) => ({
  command: process.execPath,
  args: [join(import.meta.dir, "../support/wrong-server.mjs"), how],
});
const entriesFor = (ways) => Object.fromEntries(ways.map((how) => [how, wrong(how)]));
const record = (how, ...flags) =>
  rig(["record", "--out", "r.json", ...flags, "--", wrong(how).command, ...wrong(how).args]);

const REFUSED = {
  "content-length": /Content-Length headers.*What arrived: Content-Length: \d+/,
  sse: /server-sent events.*What arrived: data: \{/,
  pretty: /pretty-printed.*What arrived: \{\\n {2}"jsonrpc"/,
  banner: /no line end.*What arrived: Starting the server\.\.\.\{/,
  "no-newline": /no line end after it.*What arrived: \{"jsonrpc"/,
  "utf-16": /UTF-16/,
  python: /not valid JSON.*What arrived: \{'jsonrpc'/,
  "no-version": /lacks "jsonrpc"/,
  "null-result": /tools\/list wrongly.*"result":null/,
};
/** The front and `record` make do with these, and say so. */
const MENDED = {
  "null-error": /both "result" and "error"/,
  "null-meta": /"_meta" that is no object/,
  "null-instructions": /instructions.*must be left out/,
};
const ALL = { ...REFUSED, ...MENDED };

test("the official client, connected directly, gets tools from none of these servers, but from one that logs its replies", async () => {
  async function toolsFrom(how, timeout) {
    const client = newClient("v1");
    const listed = client
      .connect(new StdioClientTransport(wrong(how)), { timeout })
      .then(() => client.listTools({}, { timeout }));
    return listed
      .then(
        ({ tools }) => tools.length,
        () => 0,
      )
      .finally(() => client.close());
  }
  expect(await toolsFrom("logs-its-replies", 30_000)).toBe(1);
  const ways = Object.keys(ALL);
  expect(await Promise.all(ways.map((how) => toolsFrom(how, 2000)))).toEqual(ways.map(() => 0));
});

test.concurrent("doctor says what arrived, and why it is refused", async () => {
  const file = serversFile(entriesFor(Object.keys(ALL)));
  const { stdout } = await rig(["doctor", "--client", "claude-code", "--client-config", file, "--connect", "--json"]);
  const { findings, servers } = JSON.parse(stdout);
  expect(servers.filter(({ status }) => status !== "broken")).toEqual([]);
  for (const [how, cause] of Object.entries(ALL))
    expect(findings.flatMap(({ server, message }) => (server === how ? message : [])).join()).toMatch(cause);
});

test.concurrent("the front logs the cause of a failure, and each thing that it mends", async () => {
  await using server = await front(entriesFor([...Object.keys(ALL), "no-capability", "logs-its-replies"]));
  for (const [how, cause] of Object.entries(REFUSED)) expect((await server.state(how, "failed")).reason).toMatch(cause);
  for (const [how, cause] of Object.entries({ ...MENDED, "no-capability": /"capabilities"/ })) {
    expect((await server.state(how, "ready")).tool_count).toBe(1);
    expect(server.events("repair").find((event) => event.server === how).reason).toMatch(cause);
  }
  expect((await server.state("logs-its-replies", "ready")).tool_count).toBe(1);
});

test.concurrent.each([
  ["pretty", 2, REFUSED.pretty],
  ["null-meta", 0, MENDED["null-meta"]],
  ["no-capability", 0, /lacks "capabilities": \{"tools": \{\}\}/],
])("record of a server with the fault %s exits %i, and gives the cause", async (how, code, cause) => {
  expect(await record(how)).toMatchObject({ code, stderr: expect.stringMatching(cause) });
});

test.concurrent.each([
  ["prompt", /did not answer.*What arrived: Need to install/],
  ["text-id", /did not answer.*"id" is that of no request.*"id":"id-0"/],
])("a deadline that passes on the fault %s shows what came instead", async (how, cause) => {
  expect((await record(how, "--timeout", "20")).stderr).toMatch(cause);
});

const moved = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => Response.redirect("/elsewhere/mcp", 302) });
afterAll(() => moved.stop(true));

test.concurrent("a redirect that loses the POST is named with its target", async () => {
  const { stderr } = await rig(["record", "--out", "r.json", "--url", `${moved.url}mcp`]);
  expect(stderr).toContain(`HTTP 302: It redirects to ${moved.url}elsewhere/mcp`);
});

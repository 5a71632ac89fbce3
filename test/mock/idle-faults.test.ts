import { expect, test } from "bun:test";
import { idleFaults } from "../../src/mock/idle-faults.ts";
import { parseConfig } from "../../src/mock/load.ts";
import { PROTOCOLS } from "../../src/toolset/protocols.ts";
import { scratchFile } from "../support/scratch.ts";
import { rawServer } from "../support/server.ts";

const tools = [{ name: "lookup", response: "A" }];
const STDIO = { isHttp: false, auth: "none", protocols: PROTOCOLS, searchToolName: "search", defaultTarget: "svc" };
const HTTP = { ...STDIO, isHttp: true };
const OAUTH = { ...HTTP, auth: "oauth" };
const warnings = (fault, served) => idleFaults(parseConfig({ tools, faults: [fault] }), served);

test.each([
  [{ do: "invalid_grant" }, "/token is served only with --http and --auth oauth.", HTTP, OAUTH],
  [{ do: "expire_token" }, "it needs --http and --auth oauth.", { ...HTTP, auth: "bearer" }, OAUTH],
  [{ do: "http_status" }, "it needs --http.", STDIO, HTTP],
  [{ do: "stderr_flood" }, "no stderr", { ...STDIO, isInProcess: true }, STDIO],
  [{ do: "slow_start" }, "has started already", { ...HTTP, isRunning: true }, HTTP],
  [{ do: "hang", method: "initialize" }, "--protocol leaves out", { ...HTTP, protocols: ["2026-07-28"] }, HTTP],
])("%j is idle in one setting and not in another: %s", (fault, reason, idle, fitting) => {
  expect([warnings(fault, idle), warnings(fault, fitting)]).toEqual([[expect.stringContaining(reason)], []]);
});

test.each([
  [{ do: "hang", method: "POST /oauth/token" }, 'Did you mean "/token"?', { method: "/token" }],
  [{ do: "duplicate", method: "/token" }, "on /token, use invalid_grant", { method: "tools/list" }],
  [{ do: "hang", method: "prompts/get" }, "has no prompts", { method: "tools/call" }],
  [{ do: "cursor_loop", method: "tools/call" }, "only a listing has a cursor", { method: "tools/list" }],
  [{ do: "hang", tool: "zebra*" }, 'no tool fits "zebra*"', { tool: "svc___look*" }],
  [{ do: "slow_start", nth: 2 }, "ignores nth", { nth: undefined }],
])("%j is idle until it is mended: %s", (fault, reason, mend) => {
  expect([warnings(fault, OAUTH), warnings({ ...fault, ...mend }, OAUTH)]).toEqual([
    [expect.stringContaining(reason)],
    [],
  ]);
});

test("a server warns of an idle fault after its startup event, and serves", async () => {
  await using server = rawServer(["--config", scratchFile("idle.json", { tools, faults: [{ do: "expire_token" }] })], {
    modern: true,
  });
  expect((await server.request("tools/call", { name: "lookup" })).result.content[0].text).toBe("A");
  await server.end();
  expect(server.events().slice(0, 2)).toMatchObject([
    { event: "startup" },
    { event: "warning", reason: "faults[0] (expire_token) does nothing: it needs --http and --auth oauth." },
  ]);
});

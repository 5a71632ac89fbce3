import { expect, test } from "bun:test";
import { BINARY } from "../support/binary.ts";
import { runClient, scriptedModel } from "../support/clients.ts";
import { serversFile } from "../support/front.ts";
import { rawServer } from "../support/real-servers.ts";

const inputSchema = { type: "object", properties: { pair: { type: "array", items: [{ type: "string" }] } } };

test.each([
  [[], false],
  [["--repair"], true],
])(
  "with %j, Claude Code can call a tool whose schema has an old draft's tuple: %p",
  async (args, isCalled) => {
    const file = serversFile({ s: rawServer("", { TOOLS: JSON.stringify([{ name: "echo", inputSchema }]) }) });
    await using model = scriptedModel([{ call: "s___echo", arguments: { pair: ["marco"] } }, { say: "Got {result}" }]);
    const servers = { rig: { command: BINARY, args: ["--upstream", file, ...args] } };
    const { stdout } = await runClient("claude-code", { modelUrl: model.url, servers });
    expect(stdout).toContain("Got ");
    expect(stdout.includes("marco")).toBe(isCalled);
  },
  300_000,
);

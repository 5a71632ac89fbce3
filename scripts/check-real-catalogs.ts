/**
 * Serves real servers' tool listings as configs, and checks that each is listed back equal, that both SDK clients
 * accept it, and that every tool can be called. Each file holds `{"servers": {NAME: {"tools": [...]}}}`.
 *
 *   bun run build && bun scripts/check-real-catalogs.ts FILE...
 */
import { isDeepStrictEqual } from "node:util";
import { generateSample } from "../src/mock/answering/sample.ts";
import { isObject, type JsonObject } from "../src/system/json.ts";
import { table } from "../src/system/terminal/table.ts";
import { messageOf } from "../src/system/user-error.ts";
import type { ToolDefinition } from "../src/toolset/types.ts";
import { removeScratch, scratchFile } from "../test/support/scratch.ts";
import { rawServer, sdkServer } from "../test/support/server.ts";

const files = process.argv.slice(2);
if (files.length === 0) {
  console.error("Usage: bun scripts/check-real-catalogs.ts FILE...");
  process.exit(2);
}

const tallies = new Map<string, { passed: number; failed: number }>();

async function check(what: string, subject: string, passes: () => Promise<boolean>): Promise<void> {
  const fault = await passes().then((passed) => (passed ? undefined : "not as expected"), messageOf);
  const tally = tallies.get(what) ?? { passed: 0, failed: 0 };
  tally[fault === undefined ? "passed" : "failed"]++;
  tallies.set(what, tally);
  if (fault !== undefined) console.error(`${subject}: ${what}: ${fault}`);
}

const withoutNulls = (object: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));

function onTheWire(tool: ToolDefinition): JsonObject {
  return withoutNulls({ ...tool, annotations: isObject(tool.annotations) ? withoutNulls(tool.annotations) : null });
}

async function checkServer(name: string, tools: ToolDefinition[]): Promise<void> {
  const args = ["--config", scratchFile("config.json", { tools })];
  await check("Servers listed back equal", name, async () => {
    await using server = rawServer(args);
    await server.initialize();
    return isDeepStrictEqual((await server.request("tools/list")).result.tools, tools.map(onTheWire));
  });
  for (const sdk of ["v1", "v2"]) {
    await using server = await sdkServer(sdk, args);
    const { client } = server;
    await check(
      `Listings that the ${sdk} client accepts`,
      name,
      async () => (await client.listTools()).tools.length === tools.length,
    );
    for (const tool of tools) {
      const call = (data: unknown) => client.callTool({ name: tool.name, arguments: data });
      const subject = `${name}/${tool.name}`;
      await check(`Calls with valid arguments that succeed, ${sdk}`, subject, async () => {
        return !(await call(generateSample(tool.inputSchema, subject)?.data)).isError;
      });
      await check(
        `Calls with no arguments that get a result, ${sdk}`,
        subject,
        async () => "content" in (await call({})),
      );
    }
  }
}

try {
  for (const file of files) {
    const servers: Record<string, { tools: ToolDefinition[] }> = (await Bun.file(file).json()).servers;
    for (const [name, { tools }] of Object.entries(servers)) await checkServer(name, tools);
  }
} finally {
  removeScratch();
}
console.log(
  table(
    ["Check", "Passed", "Failed"],
    [...tallies].map(([what, { passed, failed }]) => [what, passed, failed]),
  ),
);
process.exitCode = [...tallies.values()].some(({ failed }) => failed > 0) ? 1 : 0;

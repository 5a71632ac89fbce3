import { expect, test } from "bun:test";
import { cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, rig } from "../../support/binary.ts";
import { killedAt } from "../../support/kill.ts";
import { scratch } from "../../support/scratch.ts";
import { filesUnder } from "../fake-home.ts";

const server = (key) => ({ command: key, env: { API_KEY: `key-of-${key}` } });
const SETTINGS = JSON.stringify({ permissions: { ask: ["mcp__a__write", "mcp__b__write"] } });
const CONFIG = JSON.stringify({ mcpServers: { a: server("a"), b: server("b") } }, null, 2);

const source = (path) => JSON.stringify(join(ROOT, "src", path));

// The writes of the real thing, with listings that need no server. It is bundled, as it is started for every step.
const folder = scratch({
  "run.ts": `
    import { configTarget } from ${source("clients/known.ts")};
    import { planTakeOver } from ${source("install/take-over/plan-take-over.ts")};
    import { giveServersBack, takeOver } from ${source("install/take-over/take-over.ts")};
    const target = configTarget({ client: "claude-code" });
    const listing = { protocol: "2025-11-25", opening: {}, pages: [{ tools: [{ name: "read" }, { name: "write" }] }] };
    const request = { target, options: {}, servers: process.argv.slice(2) };
    await (request.servers.length > 0 ? takeOver(target, () => planTakeOver(request, () => ({ listing }))) : giveServersBack(target));`,
});
const { outputs } = await Bun.build({ entrypoints: [join(folder, "run.ts")], target: "bun" });
await Bun.write(join(folder, "run.js"), await outputs[0].text());
const run = (step, home, servers) => killedAt(step, [join(folder, "run.js"), ...servers], { HOME: home });

/** Every server that the client would start, by itself or through a front that has the rule for it. */
function reachable(home) {
  const read = (path) => JSON.parse(readFileSync(path, "utf8"));
  const { toolbox, ...servers } = read(join(home, ".claude.json")).mcpServers;
  const behind = toolbox ? read(toolbox.args[toolbox.args.indexOf("--upstream") + 1]).mcpServers : {};
  const { ask } = read(join(home, ".claude/settings.json")).permissions;
  for (const key of Object.keys(behind)) expect(ask).toContain(`mcp__toolbox__${key}___write`);
  expect(Object.keys(behind).filter((key) => key in servers)).toEqual([]);
  return { ...servers, ...behind };
}

test.each([
  ["a take-over", [], ["a"]],
  ["a second take-over", ["a"], ["b"]],
  ["the undo", ["a", "b"], []],
])(
  "a kill at any step of %s loses no server, key or rule, and uninstall gives the same bytes back",
  async (_, earlier, servers) => {
    const home = scratch({ ".claude.json": CONFIG, ".claude/settings.json": SETTINGS });
    if (earlier.length > 0) await run(0, home, earlier);
    const saved = scratch();
    cpSync(home, saved, { recursive: true });
    let step = 1;
    for (; await run(step, home, servers); step++) {
      expect(reachable(home), `step ${step}`).toEqual(JSON.parse(CONFIG).mcpServers);
      expect((await rig(["uninstall", "--client", "claude-code"], { env: { HOME: home } })).code).toBe(0);
      const texts = [".claude.json", ".claude/settings.json"].map((name) => readFileSync(join(home, name), "utf8"));
      expect([step, ...texts]).toEqual([step, CONFIG, SETTINGS]);
      expect(filesUnder(home).filter((path) => /taken-over|\.tmp$|\.lock/.test(path))).toEqual([]);
      renameSync(home, join(scratch(), "used"));
      cpSync(saved, home, { recursive: true });
    }
    expect(step).toBeGreaterThan(7);
  },
);

test("a take-over after a killed one finishes it, with a key that was changed in the private file", async () => {
  const home = scratch({ ".claude.json": CONFIG, ".claude/settings.json": SETTINGS });
  await run(0, home, ["a"]);
  const file = filesUnder(home).find((path) => path.endsWith(".servers.json"));
  writeFileSync(file, readFileSync(file, "utf8").replace("key-of-a", "rotated"));
  for (let step = 4; await run(step, home, ["b"]); step += 2) expect(reachable(home).a.env.API_KEY).toBe("rotated");
  expect(Object.keys(reachable(home))).toEqual(["a", "b"]);
  expect(filesUnder(home).filter((path) => path.endsWith(".servers.json"))).toHaveLength(1);
  await run(0, home, []);
  expect(JSON.parse(readFileSync(join(home, ".claude.json"), "utf8")).mcpServers).toEqual({
    a: { command: "a", env: { API_KEY: "rotated" } },
    b: server("b"),
  });
  expect(readFileSync(join(home, ".claude/settings.json"), "utf8")).toBe(SETTINGS);
});

/** `bun run test:take-over`: what `install --take-over` and `doctor` say that a client would do, put to that client. */
import { expect, test } from "bun:test";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runChild } from "../../../src/system/process/child-process.ts";
import { blocking, laterGuardsIn } from "./later-guards.ts";
import { CLIENTS } from "./take-over.ts";
import { markedServer, ranIn, realUser, through } from "./take-over-user.ts";

const LONG = 900_000;
const [SETTINGS, LOCAL] = [".claude/settings.json", "work/.claude/settings.local.json"];

const allowing =
  (file, rule) =>
  ({ rewrite }) =>
    rewrite(file, ({ permissions = {} }) => ({ permissions: { allow: [...(permissions.allow ?? []), rule] } }));

/** Does by hand what the take-over refused to. */
function putBehind({ file }, key, entry) {
  const front = JSON.parse(readFileSync(file, "utf8"));
  writeFileSync(file, JSON.stringify({ ...front, mcpServers: { ...front.mcpServers, [key]: entry } }));
}

test.each(CLIENTS)(
  "in %s, later guards stop the same calls behind the front and after it, as doctor says",
  (client) => laterGuardsIn(client, { withControl: true }),
  LONG,
);

test.each([
  [
    "codex",
    "a hook",
    { default_tools_approval_mode: "approve" },
    ({ launch, rewrite }) => {
      // Else a person must first approve the hook, in a terminal.
      launch.args.push("--dangerously-bypass-hook-trust");
      rewrite(".codex/hooks.json", () => ({ hooks: blocking("PreToolUse", "mcp__guarded__env") }));
    },
  ],
  [
    "gemini",
    "a rule on arguments",
    { trust: true },
    ({ home }) => {
      const rule = 'mcpName = "guarded"\ntoolName = "env"\nargsPattern = "heron"\ndecision = "deny"\npriority = 900';
      mkdirSync(join(home, ".gemini/policies"), { recursive: true });
      writeFileSync(join(home, ".gemini/policies/mine.toml"), `[[rule]]\n${rule}\n`);
    },
  ],
])(
  "in %s, %s stops the same call behind the front as without it",
  async (client, _, allowed, guard) => {
    await using user = realUser(client);
    const [keys, args] = [["guarded", "open"], { word: "heron" }];
    for (const key of keys) user.add(key, allowed);
    const direct = keys.map((key) => [...user.directly(key), args]);
    const fronted = keys.map((key) => ["call_tool", { name: `${key}___env`, arguments: args }]);
    expect(ranIn(await user.play(direct))).toEqual(keys);
    await user.takeOver();
    expect(ranIn(await user.play(fronted))).toEqual(keys);
    guard(user);
    expect(ranIn(await user.play(fronted))).toEqual(["open"]);
    await user.uninstall();
    expect(ranIn(await user.play(direct))).toEqual(["open"]);
  },
  LONG,
);

test.each([
  ["claude-code", "an allow rule for call_tool", allowing(SETTINGS, "mcp__toolbox__call_tool")],
  ["claude-code", "a project's allow rule for the entry", allowing(LOCAL, "mcp__toolbox")],
  ["gemini", "trust", ({ changeFront }) => changeFront({ trust: true })],
  ["codex", "a default approval", ({ changeFront }) => changeFront({ default_tools_approval_mode: "approve" })],
])(
  "%s would run a new server unasked behind the front with %s, and not without",
  async (client, _, allow) => {
    await using user = realUser(client);
    user.add("old");
    await user.takeOver();
    user.add("fresh");
    expect((await user.takeOver()).left).toEqual([]);
    const search = ["search_tools", { query: "env" }];
    const told = await user.play([search, through("fresh")]);
    expect([told.includes("fresh___env"), ranIn(told)]).toEqual([true, []]);

    allow(user);
    user.add("refused");
    const { left, fronts } = await user.takeOver();
    expect(left).toEqual([{ server: "refused", reason: expect.stringContaining("would run unasked") }]);
    putBehind(fronts[0], "forced", markedServer("forced"));
    expect(ranIn(await user.play([user.directly("refused"), through("forced")]))).toEqual(["forced"]);
  },
  LONG,
);

test.each(["claude-code", "gemini", "codex"])(
  "%s runs a read unasked just when no note says how to let it",
  async (client) => {
    await using user = realUser(client);
    user.add("reader", {}, markedServer("reader", { readOnlyHint: true }));
    const said = [];
    for (const args of [[], ["--allow-reads"]]) {
      const isNoted = (await user.takeOver(...args)).notes.some((note) => note.includes("To let read-only tools run"));
      expect(ranIn(await user.play([through("reader", "call_read_tool")]))).toEqual(isNoted ? [] : ["reader"]);
      said.push(isNoted);
    }
    expect(said).toEqual([client !== "codex", false]);
  },
  LONG,
);

test(
  "Claude Code goes by an allowance that was withdrawn for as long as doctor says that the take-over is stale",
  async () => {
    await using user = realUser("claude-code");
    user.add("notes");
    allowing(SETTINGS, "mcp__notes")(user);
    await user.takeOver();
    user.rewrite(SETTINGS, ({ permissions: { allow } }) => ({
      permissions: { allow: allow.filter((rule) => rule !== "mcp__notes") },
    }));
    const now = async () => [await user.stale(), ranIn(await user.play([through("notes")]))];
    expect(await now()).toEqual([[expect.stringContaining("no longer follow from yours")], ["notes"]]);
    await user.takeOver();
    expect(await now()).toEqual([[], []]);
  },
  LONG,
);

test(
  "Claude Code starts only the approved servers of .mcp.json, and with the front all that is behind it",
  async () => {
    await using user = realUser("claude-code");
    const keys = ["old", "fresh"];
    const trace = (key) => join(user.home, `${key}.started`);
    const traced = (key) => {
      const { command, args, env } = markedServer(key);
      return { command: "/bin/sh", args: ["-c", ': > "$0"; exec "$@"', trace(key), command, ...args], env };
    };
    // With -p it asks nothing and starts them all. `mcp list` goes by the approvals, as a session in a terminal does.
    async function started() {
      for (const key of keys) rmSync(trace(key), { force: true });
      const { stdout } = await runChild({ ...user.launch, args: ["mcp", "list"] }, { timeoutMs: 280_000 });
      expect(stdout).toContain("toolbox-project");
      return keys.filter((key) => existsSync(trace(key)));
    }
    const approve = (...names) => user.rewrite(LOCAL, (settings) => ({ ...settings, enabledMcpjsonServers: names }));
    const takeOver = () => user.takeOver("--client-config", ".mcp.json");
    user.rewrite("work/.mcp.json", () => ({ mcpServers: { old: traced("old") } }));
    approve("old");
    expect((await takeOver()).notes.join()).toContain("will ask once whether to use toolbox-project");
    expect(await started()).toEqual([]);

    approve("toolbox-project");
    user.rewrite("work/.mcp.json", ({ mcpServers }) => ({ mcpServers: { ...mcpServers, fresh: traced("fresh") } }));
    const { left, fronts } = await takeOver();
    expect(left).toEqual([{ server: "fresh", reason: expect.stringContaining("would start unasked") }]);
    expect(await started()).toEqual(["old"]);
    putBehind(fronts[0], "fresh", traced("fresh"));
    expect(await started()).toEqual(keys);
  },
  LONG,
);

test(
  "where opencode is told to ignore a project's files, the front ignores them too",
  async () => {
    await using user = realUser("opencode");
    user.launch.env.OPENCODE_DISABLE_PROJECT_CONFIG = "1";
    for (const key of ["moved", "stays"]) user.add(key);
    await user.takeOver("--servers", "moved");
    user.rewrite("work/opencode.json", () => ({ permission: { moved_env: "deny", stays_env: "deny" } }));
    expect(ranIn(await user.play([through("moved"), user.directly("stays")]))).toEqual(["moved", "stays"]);
  },
  LONG,
);

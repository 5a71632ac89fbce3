/** Guards that the user adds after a take-over: they hold behind the front, and when a server leaves it. */
import { expect, test } from "bun:test";
import * as fs from "node:fs";
import { join } from "node:path";
import { rawServer } from "../support/real-servers.ts";
import { permit, rewrite, SETTINGS, user } from "./take-over-user.ts";

const LOCAL = "work/.claude/settings.local.json";
const hook = (event, matcher) => ({ hooks: { [event]: [{ matcher, hooks: [] }] } });
const read = (home, file) => fs.readFileSync(join(home, file), "utf8");
const permissionsIn = (home, file = SETTINGS) => JSON.parse(read(home, file)).permissions;
const notesOf = async (run, ...args) =>
  JSON.parse((await run(["uninstall", "--json", ...args])).stdout).notes.join("\n");
const change = ({ add, config }, fields) => add("toolbox", { ...config().servers.get("toolbox"), ...fields });
const { command, args } = rawServer();

/** By client: a file, from the working folder, what in it must stop `pid`, and what must not. */
const LATER = {
  "claude-code": [
    ".claude/settings.json",
    [
      hook("PreToolUse", "mcp__notes__pid"),
      { deniedMcpServers: [{ serverName: "notes" }] },
      { deniedMcpServers: [{ serverCommand: [command, ...args] }] },
    ],
    {
      hooks: { ...hook("PostToolUse", "mcp__notes__pid").hooks, ...hook("PreToolUse", "mcp__notes__env").hooks },
      deniedMcpServers: [{ serverCommand: ["other"] }],
      allowedMcpServers: [{ serverName: "toolbox" }],
    },
  ],
  codex: [".codex/hooks.json", [hook("PreToolUse", "mcp__notes__pid")], hook("PreToolUse", "mcp__.*")],
  gemini: [
    ".gemini/settings.json",
    [{ mcp: { excluded: ["notes"] } }, hook("BeforeTool", "mcp_notes_.*")],
    { mcp: { allowed: ["toolbox"], excluded: ["other"] } },
  ],
  copilot: ["../.copilot/settings.json", [{ disabledMcpServers: ["notes"] }], { disabledMcpServers: ["other"] }],
  opencode: ["opencode.json", [{ mcp: { notes: { enabled: false } } }], { mcp: { notes: { enabled: true } } }],
};

test.each(Object.keys(LATER))("%s: a hook or a switch that comes later is not escaped", async (name) => {
  const [file, stopping, harmless] = LATER[name];
  const { takeOver, call, home } = user(name, { notes: rawServer() });
  const { logs } = await takeOver();
  for (const settings of [...stopping, harmless]) {
    rewrite(join(home, "work", file), () => settings);
    expect(await call("notes___pid"), JSON.stringify(settings)).toMatch(settings === harmless ? /^\d+$/ : /withhold/);
  }
  expect(fs.readFileSync(logs[0], "utf8")).toContain("cannot hold behind the front");
});

test("Gemini CLI's rule on a call's arguments, added later, is not escaped", async () => {
  const { takeOver, call, home } = user("gemini", { notes: rawServer() });
  await takeOver();
  const rule = '[[rule]]\nmcpName = "notes"\ntoolName = "pid"\nargsPattern = "x"\ndecision = "deny"\n';
  fs.writeFileSync(join(home, ".gemini/policies/mine.toml"), rule);
  expect([await call("notes___pid"), await call("notes___env")]).toEqual([
    expect.stringContaining("withhold"),
    expect.stringContaining("PATH"),
  ]);
});

test("a hook for a tool's new name holds once the tool is called by that name, and uninstall says that it ends", async () => {
  const { takeOver, call, run, home } = user("claude-code", { notes: rawServer() });
  const { logs } = await takeOver();
  rewrite(join(home, LOCAL), () => hook("PreToolUse", "mcp__toolbox__notes___pid"));
  expect(await call("notes___pid")).toContain("withhold");
  expect(fs.readFileSync(logs[0], "utf8")).toContain("Add it to --direct");
  await takeOver(["--direct", "pid"]);
  expect(await call("notes___pid")).toContain("Call it directly");
  expect(await notesOf(run)).toContain("A guard on toolbox does not pass to notes. A hook in");
});

test.each([
  ["codex", "disabled_tools"],
  ["gemini", "excludeTools"],
])("%s: the entry's %s holds for a tool that is not listed", async (name, key) => {
  const person = user(name, { notes: rawServer() });
  await person.takeOver();
  change(person, { [key]: ["notes___pid"] });
  expect(await person.call("notes___pid")).toContain("withhold");
  expect((await person.takeOver()).fronts).toMatchObject([{ deny: ["notes___pid"] }]);
});

test("Codex: a table for a tool's new name can be added below the entry, and is carried over and back", async () => {
  const notes = { ...rawServer(), tools: { die: { approval_mode: "prompt" } } };
  const person = user("codex", { notes });
  const { takeOver, run, path, config } = person;
  await takeOver();
  change(person, { disabled_tools: ["notes___env", "notes___later"] });
  fs.appendFileSync(path, '\n[mcp_servers.toolbox.tools.notes___pid]\napproval_mode = "prompt"\n');
  expect((await run(["doctor"])).stdout).toContain("notes___env and notes___pid have not been carried over");
  expect((await takeOver()).fronts[0].direct.toSorted()).toEqual(["notes___die", "notes___pid"]);
  expect((await takeOver()).changed).toBe(false);
  await run(["uninstall"]);
  expect(config().servers.get("notes")).toMatchObject({
    disabled_tools: ["env", "later"],
    tools: { ...notes.tools, pid: { approval_mode: "prompt" } },
  });
});

test("uninstall writes Claude Code's guards for new names under the old, each where it held", async () => {
  const { takeOver, run, home, snapshot } = user("claude-code", { notes: rawServer() });
  await takeOver();
  permit(home, { deny: ["mcp__toolbox__notes___p*d", "mcp__toolbox__notes___later"] });
  permit(home, { ask: ["mcp__toolbox__notes___env"] }, LOCAL);
  await takeOver();
  const before = snapshot();
  expect(await notesOf(run, "--dry-run")).toContain("deny pid of notes");
  expect(snapshot()).toEqual(before);
  expect(await notesOf(run)).toMatch(
    /settings\.json: deny pid of notes and deny later of notes.*local\.json: ask env of/s,
  );
  expect([permissionsIn(home), permissionsIn(home, LOCAL)]).toEqual([
    { deny: ["mcp__toolbox__notes___p*d", "mcp__toolbox__notes___later", "mcp__notes__pid", "mcp__notes__later"] },
    { ask: ["mcp__toolbox__notes___env", "mcp__notes__env"] },
  ]);
});

test("uninstall carries back Gemini CLI's guards into a policy, and names one that it cannot write", async () => {
  const person = user("gemini", { notes: rawServer() });
  await person.takeOver();
  change(person, { excludeTools: ["notes___pid"] });
  rewrite(join(person.home, "work/.gemini/settings.json"), () => ({ tools: { exclude: ["mcp_toolbox_notes___env"] } }));
  expect(await notesOf(person.run)).toMatch(
    /cannot write these into \S*work\S*\. Add them yourself: deny env of notes\./,
  );
  expect(Bun.TOML.parse(read(person.home, ".gemini/policies/notes-guards.toml")).rule).toMatchObject([
    { mcpName: "notes", toolName: "pid", decision: "deny" },
  ]);
});

test("uninstall carries back opencode's guards, but claims none that a rule of the user's outranks", async () => {
  const { takeOver, run, path, config } = user("opencode", { notes: rawServer() });
  await takeOver();
  const permission = { notes_env: "allow", toolbox_notes___env: "deny", toolbox_notes___pid: "ask" };
  rewrite(path, (root) => ({ ...root, permission }));
  expect(await notesOf(run)).toMatch(/json: ask pid of notes\.\n.*yourself: deny env of notes\.$/);
  expect(config().root.permission).toEqual({ ...permission, notes_pid: "ask" });
});

test("uninstall tells of the guards that end with the front, and a broken file does not stop it", async () => {
  const { takeOver, run, home, config } = user("claude-code", { notes: rawServer() });
  await takeOver(["--deny", "die"]);
  permit(home, { ask: ["mcp__toolbox__call_tool"] });
  rewrite(join(home, LOCAL), () => ({}));
  fs.writeFileSync(join(home, LOCAL), "{");
  expect(await notesOf(run)).toMatch(
    /ends here: \S*local\.json.*no longer holds for notes.*--deny no longer keeps die of notes/s,
  );
  expect([...config().servers.keys()]).toEqual(["notes"]);
});

test("a guard for a new name outlasts another --name, and its server's being given back", async () => {
  const settings = { permissions: { allow: ["mcp__a", "mcp__b"] } };
  const { takeOver, run, home } = user("claude-code", { a: rawServer(), b: rawServer() }, { [SETTINGS]: settings });
  await takeOver();
  permit(home, { deny: ["mcp__toolbox__a___pid"] });
  expect((await takeOver(["--name", "box"])).fronts).toMatchObject([{ name: "box", deny: ["a___pid"] }]);
  permit(home, { ask: ["mcp__box__b___env"] });
  rewrite(join(home, LOCAL), () => hook("PreToolUse", "mcp__b__die"));
  expect(await takeOver()).toMatchObject({
    left: [{ server: "b" }],
    notes: expect.arrayContaining([expect.stringContaining("ask env of b")]),
  });
  await run(["uninstall"]);
  expect(permissionsIn(home)).toEqual({
    ...settings.permissions,
    deny: ["mcp__toolbox__a___pid", "mcp__a__pid"],
    ask: ["mcp__box__b___env", "mcp__b__env"],
  });
});

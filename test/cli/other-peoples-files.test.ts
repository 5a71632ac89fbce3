import { describe, expect, test } from "bun:test";
import * as fs from "node:fs";
import { join } from "node:path";
import { processTag } from "../../src/system/fs/leftovers.ts";
import { whileHeldOpen } from "../../src/system/fs/replace-file.ts";
import { fakeHome, filesUnder, THEIRS } from "../install/fake-home.ts";
import { BINARY, cleanEnv, rig } from "../support/binary.ts";
import { killedAt } from "../support/kill.ts";
import { scratch } from "../support/scratch.ts";

const modeOf = (path) => fs.statSync(path).mode & 0o777;
const leftovers = (folder) => filesUnder(folder).filter((path) => /\.(tmp|journal|lock|lock-holder)$/.test(path));
const INSTALL = `
  import { configTarget } from "./src/clients/known.ts";
  import { install } from "./src/install/install.ts";
  await install(configTarget({ clientConfig: process.env.CONFIG }), { entries: { "fake-mcp-full": { command: "mcp-rig" } } });`;

describe("a read-only file", () => {
  test.each(["install", "try"])("is refused by %s, which leaves no backup and no receipt", async (command) => {
    const { path, run, text, home } = fakeHome(THEIRS);
    fs.chmodSync(path, 0o444);
    const { code, stderr } = await run([command]);
    expect([code, text()]).toEqual([2, THEIRS]);
    expect(stderr).toMatch(/is read-only.*--force/);
    expect(filesUnder(home)).toEqual([path]);
  });

  test("is edited and restored with --force, and stays read-only", async () => {
    const { path, run, text, servers, startTry } = fakeHome(THEIRS);
    fs.chmodSync(path, 0o444);
    await run(["install", "--force"]);
    expect([Object.keys(servers()).at(-1), modeOf(path)]).toEqual(["fake-mcp-full", 0o444]);
    expect((await run(["uninstall"])).stderr).toMatch(/is read-only.*--force/);
    await run(["uninstall", "--force"]);
    expect(text()).toBe(THEIRS);
    using trial = await startTry(["--force"]);
    expect([(await trial.end()).code, text(), modeOf(path)]).toEqual([0, THEIRS, 0o444]);
  });

  test.each([
    ["record", (out, ...more) => ["record", "--out", out, ...more, "--", BINARY, "mock"]],
    ["lint --fix", (out, ...more) => ["lint", "--client", "codex", "--fix", out, ...more, "--", BINARY, "mock"]],
  ])("is refused by %s without --force", async (_, command) => {
    const out = join(scratch({ "out.json": "" }), "out.json");
    fs.chmodSync(out, 0o440);
    expect(await rig(command(out))).toMatchObject({ code: 2, stderr: expect.stringMatching(/is read-only.*--force/) });
    expect(fs.readFileSync(out, "utf8")).toBe("");
    await rig(command(out, "--force"));
    expect([JSON.parse(fs.readFileSync(out, "utf8")).tools.length > 0, modeOf(out)]).toEqual([true, 0o440]);
  });
});

test("a hard link shows the edit and its undo", async () => {
  const { home, path, run } = fakeHome(THEIRS);
  const twin = join(home, "twin.json");
  fs.linkSync(path, twin);
  await run(["install"]);
  expect(fs.readFileSync(twin, "utf8")).toContain("fake-mcp-full");
  await run(["uninstall"]);
  expect([fs.readFileSync(twin, "utf8"), fs.statSync(path).nlink, leftovers(home)]).toEqual([THEIRS, 2, []]);
});

describe.skipIf(process.getuid?.() !== 0)("the owner and group stay", () => {
  test("when root edits a user's file", async () => {
    const { path, run } = fakeHome(THEIRS);
    fs.chownSync(path, 1234, 5678);
    expect((await run(["install"])).code).toBe(0);
    expect(fs.statSync(path)).toMatchObject({ uid: 1234, gid: 5678 });
  });

  test("when a user edits a file that another shares", () => {
    const folder = scratch({ "shared.json": "old, and longer" });
    fs.chmodSync(join(folder, ".."), 0o711);
    fs.chmodSync(folder, 0o777);
    fs.chmodSync(join(folder, "shared.json"), 0o666);
    const script = `
      import { writeFileSafely } from ${JSON.stringify(join(import.meta.dir, "../../src/system/fs/write-file.ts"))};
      process.setgid(65534);
      process.setuid(65534);
      writeFileSafely("shared.json", "new");`;
    const { stderr } = Bun.spawnSync([process.execPath, "-e", script], {
      cwd: folder,
      env: cleanEnv({ HOME: folder }),
    });
    expect([String(stderr), fs.readFileSync(join(folder, "shared.json"), "utf8")]).toEqual(["", "new"]);
    expect(fs.statSync(join(folder, "shared.json"))).toMatchObject({ uid: 0, gid: 0 });
  });
});

test.each([
  ["a plain file", false],
  ["a file with a hard link", true],
])(
  "after a kill at any step of an install into %s, uninstall clears all and waits for no lock",
  async (_, isLinked) => {
    let step = 1;
    for (; ; step++) {
      const { home, path, run, text } = fakeHome(THEIRS);
      if (isLinked) fs.linkSync(path, join(home, "twin.json"));
      if (!(await killedAt(step, ["-e", INSTALL], { HOME: home, CONFIG: path }))) break;
      // Only a lock of a dead holder goes: this one is fresh for an hour.
      const lock = leftovers(home).find((each) => each.endsWith(".lock"));
      fs.utimesSync(lock, new Date(), new Date(Date.now() + 3_600_000));
      expect([step, (await run(["uninstall"])).code, text(), leftovers(home)]).toEqual([step, 0, THEIRS, []]);
      expect(filesUnder(home).filter((file) => file.endsWith(".install.json"))).toEqual([]);
    }
    expect(step).toBeGreaterThan(isLinked ? 9 : 6);
  },
);

test("a half-written file that its owner has since rewritten is left as it is", async () => {
  const { home, path, run, text } = fakeHome(THEIRS);
  fs.linkSync(path, join(home, "twin.json"));
  for (let step = 1; text() === THEIRS; step++) await killedAt(step, ["-e", INSTALL], { HOME: home, CONFIG: path });
  fs.writeFileSync(path, "{}");
  await run(["uninstall"]);
  expect([text(), leftovers(home)]).toEqual(["{}", []]);
});

test("a temporary folder goes at the next run once its process has ended, and not before", async () => {
  const folder = scratch();
  const script = 'import { makeTemporaryFolder } from "./src/system/fs/leftovers.ts"; makeTemporaryFolder();';
  const running = `mcp-rig-${processTag()}-abcdef`;
  fs.mkdirSync(join(folder, running));
  for (const _ of [1, 2]) await killedAt(0, ["-e", script], { TMPDIR: folder });
  const left = fs.readdirSync(folder).filter((name) => name.startsWith("mcp-rig-"));
  expect([left.length, left.includes(running)]).toEqual([2, true]);
});

test("on Windows, a rename is tried again while the file is held open", () => {
  const failing = (code, times) => () => {
    if (times-- > 0) throw Object.assign(new Error(code), { code });
  };
  expect(() => whileHeldOpen(failing("EPERM", 3), "win32")).not.toThrow();
  expect(() => whileHeldOpen(failing("ENOSPC", 1), "win32")).toThrow("ENOSPC");
  expect(() => whileHeldOpen(failing("EPERM", 1), "linux")).toThrow("EPERM");
});

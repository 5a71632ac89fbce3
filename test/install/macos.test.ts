/** The real commands, in a build that takes this system for macOS, with stand-ins for `osascript` and `open`. */
import { beforeAll, describe, expect, test } from "bun:test";
import { copyFileSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { compile } from "../../scripts/compile.ts";
import { protectedPathsIn } from "../../src/clients/protected-folders.ts";
import { connect } from "../../src/connect/connect.ts";
import { cleanEnv, rig } from "../support/binary.ts";
import { has } from "../support/platform.ts";
import { scratch } from "../support/scratch.ts";
import { startTry, THEIRS } from "./fake-home.ts";
import { fakeMac } from "./fake-mac.ts";

const CONFIG = "Library/Application Support/Claude/claude_desktop_config.json";
const MOCK = { tools: [{ name: "greet", description: "Greets.", response: "hello" }] };
const built = join(scratch(), "mcp-rig");

function mac(place, { running = true, files = {} } = {}) {
  const { host, steps } = fakeMac({ running, watched: CONFIG }, { [CONFIG]: THEIRS, ...files });
  const home = host.env.HOME;
  const binary = join(home, place, "mcp-rig");
  mkdirSync(dirname(binary), { recursive: true });
  copyFileSync(built, binary);
  // The tests' own temporary folder is too deep for a socket on a real Mac.
  const options = { binary, env: { ...host.env, TMPDIR: "/tmp" }, cwd: home };
  const text = () => readFileSync(join(home, CONFIG), "utf8");
  return {
    ...{ home, binary, steps, text },
    entry: () => JSON.parse(text()).mcpServers["fake-mcp-full"],
    json: async (args, more) => JSON.parse((await rig([...args, "--json"], { ...options, ...more })).stdout),
    startTry: (...args) => startTry(args, options),
  };
}

describe.if(has.shell)("on macOS", () => {
  beforeAll(() => compile({ outfile: built, flags: ['--define=process.platform="darwin"'] }));

  test.each([
    ["Documents/a/b", "Documents"],
    ["downloads", "Downloads"],
    ["Library/CloudStorage/Dropbox/a", "Library/CloudStorage"],
    ["link/a", "Desktop"],
    ["Documents/../code/a", undefined],
    ["Documents-old/a", undefined],
    ["code/Documents/a", undefined],
  ])("~/%s is in the protected folder %p, for Desktop alone", (path, folder) => {
    const HOME = scratch({ "Desktop/work/a": "" });
    symlinkSync("Desktop/work", join(HOME, "link"));
    const entry = { command: "tool", args: [`--file=${HOME}/${path}`], env: { PATH: `${HOME}/Desktop:/bin` } };
    const found = (name, platform) =>
      protectedPathsIn(entry, { name }, { platform, env: { HOME } }).map((each) => each.folder);
    expect([found("desktop", "darwin"), found("cursor", "darwin"), found("desktop", "linux")]).toEqual([
      folder ? [folder] : [],
      [],
      [],
    ]);
  });

  test("check, install and doctor warn of a download, and the command that they offer ends the warnings", async () => {
    const { home, binary, json } = mac("Downloads/it's here");
    const { notes } = await json(["check", "--mode", "full"]);
    expect(notes).toEqual([expect.stringContaining(`${binary} is in Downloads`)]);
    expect((await json(["install"])).notes).toContain(notes[0]);
    const warnings = async (more) =>
      (await json(["doctor"], more)).findings.filter(({ code }) => code === "protected_folder");
    expect(await warnings()).toMatchObject([{ severity: "warning", server: "fake-mcp-full" }]);

    Bun.spawnSync(["/bin/sh", "-c", notes[0].split("copy: ")[1]], { env: cleanEnv({ PATH: "/usr/bin:/bin" }) });
    const copy = { binary: join(home, ".local/bin/mcp-rig") };
    expect([(await json(["install"], copy)).notes, await warnings(copy)]).toEqual([[], []]);
  });

  test("install warns of a server behind --upstream that lies in one", async () => {
    const { home, json } = mac("bin", { files: { "Documents/mock.json": MOCK } });
    const behind = { command: built, args: ["--config", join(home, "Documents/mock.json")] };
    writeFileSync(join(home, "servers.json"), JSON.stringify({ mcpServers: { behind } }));
    const { notes } = await json(["install", "--upstream", "servers.json"]);
    expect(notes).toContainEqual(expect.stringMatching(/mock\.json is in Documents.*Move it to .*mcp\.$/));
  });

  test.each([
    ["a copy", [], "orders_list_orders"],
    ["a relay", ["--config", "Documents/mock.json", "--log-file", "Desktop/log.jsonl"], "greet"],
  ])(
    "try gives Desktop %s and no protected path, and shuts it for the edit and the undo",
    async (means, args, tool) => {
      const { home, entry, text, steps, startTry } = mac("Downloads", { files: { "Documents/mock.json": MOCK } });
      using run = await startTry(...args);
      const given = entry();
      expect(JSON.stringify(given)).not.toMatch(/Documents|Downloads|Desktop/);
      // Desktop starts a server more than once.
      for (const sdk of ["v1", "v2"]) {
        const client = await connect(given, { sdk, env: { HOME: home } });
        expect((await client.request("tools/call", { name: tool })).isError).toBeFalsy();
        await client.close();
      }
      const { stdout, code } = await run.end();
      expect(stdout).toMatch(new RegExp(`starts ${means}.*${tool}.*is undone\\. Claude Desktop was restarted`, "s"));
      expect(steps()).toEqual(["quit", "open -a Claude, edited", "quit, edited", "open -a Claude"]);
      expect([code, text(), existsSync(given.command)]).toEqual([0, THEIRS, false]);
    },
  );

  test("try leaves an entry outside them as it is, and a Desktop that was quit meanwhile shut", async () => {
    const { home, binary, entry, steps, startTry } = mac("bin");
    using run = await startTry();
    expect(entry().command).toBe(binary);
    writeFileSync(join(home, "running"), "false\n");
    await run.end();
    expect(steps()).toEqual(["quit", "open -a Claude, edited"]);
  });
});

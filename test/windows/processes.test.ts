import { describe, expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { delimiter, dirname, join } from "node:path";
import { windowsTree } from "../../src/system/process/end-tree.ts";
import { isAlive } from "../../src/system/process/process-tree.ts";
import { agentFiles, agentServer } from "../support/agent.ts";
import { dataOf, front } from "../support/front.ts";
import { WINDOWS, writeProgram } from "../support/platform.ts";
import { windowsHome } from "./support.ts";

const spellings = (env, name) =>
  Object.entries(env)
    .filter(([key]) => key.toUpperCase() === name)
    .map(([, value]) => value);

async function allEnded(pids) {
  while (pids.some(isAlive)) await Bun.sleep(20);
}

describe.if(WINDOWS)("on Windows", () => {
  test("a server behind a .cmd shim gets its arguments, the entry's Path and the system's folders", async () => {
    const home = windowsHome();
    const args = ["two words", "a&b", "C:\\with space\\", "(x)^y"];
    const env = { Path: `C:\\first;\${env:PATH}`, seen: `\${lower_case}` };
    const system = { ProgramData: "C:\\Data", "ProgramFiles(x86)": "C:\\Old", LOWER_CASE: "yes", API_KEY: "withheld" };
    await using server = await front({ it: { command: "telling", args, env } }, [], {
      env: { ...home.env, ...system },
    });
    const told = dataOf(await server.call("it___environment"));
    expect(told.args).toEqual(args);
    expect(
      ["PATH", "SEEN", "PROGRAMDATA", "PROGRAMFILES(X86)", "API_KEY"].map((name) => spellings(told.env, name)),
    ).toEqual([[`C:\\first;${home.bin}`], ["yes"], ["C:\\Data"], ["C:\\Old"], []]);
  });

  test("a missing program is named as missing", async () => {
    await using server = await front({ it: { command: "no-such-program" } });
    expect((await server.state("it", "failed")).reason).toContain("does not exist");
  });

  test.each([
    ["its input ends", (server) => server.end()],
    ["it is killed", (server) => server.child.kill("SIGKILL")],
  ])("the front leaves neither a server nor its detached helper when %s", async (_how, end) => {
    await using server = await front({ it: { command: "telling", args: ["helper"] } }, [], { env: windowsHome().env });
    const { pid, helper } = dataOf(await server.call("it___environment"));
    expect([pid, helper].map(isAlive)).toEqual([true, true]);
    await end(server);
    await allEnded([pid, helper]);
  });

  test("without a job object, as on Node, a tree whose root runs is still ended", async () => {
    const idle = "setInterval(() => {}, 1000)";
    const start = `require("child_process").spawn(process.execPath, ["-e", "${idle}"], { detached: true })`;
    const child = spawn(process.execPath, ["-e", `console.log(${start}.pid); ${idle}`]);
    const helper = Number(await once(child.stdout, "data"));
    expect(await windowsTree(child, child.pid, undefined).end(0)).toBe(true);
    await allEnded([child.pid, helper]);
  });

  test("a killed agent leaves no run behind", async () => {
    await using agent = await agentServer(agentFiles());
    await agent.init();
    const pids = await agent.startChat({ prompt: "stubborn" }).pids();
    expect(pids.map(isAlive)).toEqual([true, true]);
    agent.child.kill("SIGKILL");
    await allEnded(pids);
  });

  test("a probed client can find Git Bash and PowerShell, and nothing else of the user's Path", async () => {
    const home = windowsHome({}, { "Git/cmd/git.exe": "" });
    const [seen, git] = [join(home.home, "seen.json"), join(home.home, "Git", "cmd")];
    await Bun.write(join(home.home, "dump.js"), "await Bun.write(process.argv[2], JSON.stringify(process.env));");
    const client = writeProgram(join(home.bin, "client"), [process.execPath, join(home.home, "dump.js"), seen]);
    const given = { PATH: [home.bin, git].join(delimiter), CLAUDE_CODE_GIT_BASH_PATH: "C:\\Git\\bin\\bash.exe" };
    await home.run(["probe", "--client", "claude-code", "--bin", client, "--scenario", "pagination"], given);
    const env = await Bun.file(seen).json();
    const folders = spellings(env, "PATH")[0].split(delimiter);
    expect(folders).toEqual(expect.arrayContaining([git, expect.stringContaining("WindowsPowerShell")]));
    expect(folders).not.toContain(dirname(client));
    expect(env.CLAUDE_CODE_GIT_BASH_PATH).toBe(given.CLAUDE_CODE_GIT_BASH_PATH);
  });
});

import { expect, test } from "bun:test";
import manifest from "../../package.json";
import { COMMANDS } from "../../src/cli/commands.ts";
import { rig } from "../support/binary.ts";

test("--version prints the package's version", async () => {
  expect(await rig(["--version"])).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: "" });
});

test("a misspelt command exits 2 with the likely one", async () => {
  const stderr = 'mcp-rig: There is no command "chekc". Did you mean "check"?\n';
  expect(await rig(["chekc"])).toEqual({ code: 2, stdout: "", stderr });
});

test.each(Object.keys(COMMANDS))("%s --help shows examples", async (name) => {
  const { code, stdout } = await rig([name, "--help"]);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^Usage: mcp-rig [\s\S]*\nExamples:\n {2}.*mcp-rig/)]);
});

test("--help lists every command under a job", async () => {
  const jobs = (await rig(["--help"])).stdout.split("\n\n").filter((part) => /^.*:\n {2}[a-z]+ {2}/.test(part));
  const commands = jobs.map((job) => job.match(/(?<=^ {2})[a-z]+/gm));
  expect(commands.map(([first]) => first)).toEqual(["serve", "lint", "mock", "doctor"]);
  expect(new Set(commands.flat())).toEqual(new Set(Object.keys(COMMANDS)));
});

test.each([
  [["search", "refund", "--", "node", "server.js"], 0, "mcp-rig search takes no server's command after --"],
  [["check", "--", "node", "server.js"], 2, "mcp-rig record --out tools.json -- COMMAND"],
  [["mock", "tools.yaml"], 2, "A file goes after its flag, such as --config."],
  [["doctor", "mcp.json"], 2, "such as --client-config."],
  [["lint", "tools.json"], 2, "tools.json is no command. Give a mock or saved tools as --config"],
  [["record", "--out", "out.json", "http://127.0.0.1:1/mcp"], 2, "An address goes after --url"],
  [["try", "--client", "qwen"], 2, "For Qwen Code, name its file with --client-config"],
  [["lint", "--client", "cline"], 2, "mcp-rig probe --client cline"],
])("%j is told the right way", async (args, code, advice) => {
  expect(await rig(args)).toMatchObject({ code, stderr: expect.stringContaining(advice) });
});

test("a query after -- is no server's command", async () => {
  expect(await rig(["search", "--", "refund an order"])).toMatchObject({ code: 0, stderr: "" });
});

test("only a command that has --profile speaks of it", async () => {
  const help = async (name) => (await rig([name, "--help"])).stdout.replace(/\s+/g, " ");
  expect(await help("serve")).toContain("(default: 5); with --profile, 10");
  for (const name of ["search", "probe", "eval"]) expect(await help(name)).not.toContain("profile");
});

import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, rig } from "../support/binary.ts";
import { front, replay, toolsOf } from "../support/front.ts";
import { httpServer, rawServer as quirkyServer } from "../support/real-servers.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { newLog } from "../support/server.ts";

const newFile = () => join(scratch(), "saved.json");
const commandOf = ({ command, args }) => ["--", command, ...args];
const read = (file) => JSON.parse(readFileSync(file, "utf8"));

test("it saves every page, and calls no tool", async () => {
  const [out, log] = [newFile(), newLog()];
  const { code, stdout } = await rig(["record", "--out", out, "--", BINARY, "--log-file", log.logFile]);
  expect({ code, stdout }).toEqual({
    code: 0,
    stdout: `Saved 108 tools, 0 resources and 0 prompts of claude-desktop-mcp to ${out}.\n`,
  });
  expect([log.events("list_tools").length, log.events("call_tool").length]).toEqual([9, 0]);
  await using mock = await replay(out);
  expect(await toolsOf(mock)).toHaveLength(108);
});

test("what another process saves while the server starts is kept", async () => {
  const out = newFile();
  const other = { name: "other", cases: [{ response: "kept" }] };
  const { command, args } = quirkyServer();
  const script = `const [text, path, ...server] = process.argv.slice(2);
    await Bun.write(path, text);
    await Bun.spawn(server, { stdio: ["inherit", "inherit", "inherit"] }).exited;`;
  const saveThenServe = [process.execPath, scratchFile("save.js", script)];
  const saved = JSON.stringify({ configVersion: 1, tools: [other] });
  await rig(["record", "--out", out, "--", ...saveThenServe, saved, out, command, ...args]);
  expect(read(out).tools).toEqual(expect.arrayContaining([other, expect.objectContaining({ name: "echo" })]));
});

test("a definition whose keys look like a mock's is served as it was", async () => {
  const out = newFile();
  const tools = [{ name: "a", description: "{x}", inputSchema: { type: "object" }, response: "own", casses: 1 }];
  await rig(["record", "--out", out, "--env", `TOOLS=${JSON.stringify(tools)}`, ...commandOf(quirkyServer())]);
  await using mock = await replay(out);
  expect(await toolsOf(mock)).toEqual(tools);
});

test.each(["handshake", "modern", "sse"])("it reaches a %s server by --url, with headers", async (kind) => {
  await using http = httpServer(kind, { token: "t0ken" });
  const out = newFile();
  const args = ["record", "--out", out, "--url", http.url, "--header", "Authorization: Bearer ${T}", "--json"];
  const { stdout } = await rig(args, { env: { T: "t0ken" } });
  expect(JSON.parse(stdout)).toMatchObject({ file: out, server: "sdk", tools: 4, warnings: [] });
  expect(read(out)).toMatchObject({ configVersion: 1, name: "sdk", version: "2.0.0" });
});

test("it reads resources and plain prompts, unless told not to, and leaves the values of --env out", async () => {
  const config = scratchFile("real.json", {
    instructions: "Uses s3cret-value",
    tools: [{ name: "a", description: "Uses s3cret-value" }],
    resources: [
      { uri: "x://a", text: "KEY=s3cret-value {a}" },
      { uri: "x://locked", response: { error: { code: -32001, message: "Locked" } } },
    ],
    prompts: [{ name: "hello", text: "Hi" }],
  });
  const [out, bare] = [newFile(), newFile()];
  const rest = ["--env", "KEY", "--", BINARY, "--config", config];
  await rig(["record", "--out", out, ...rest], { env: { KEY: "s3cret-value" } });
  await rig(["record", "--out", bare, "--no-contents", ...rest], { env: { KEY: "s3cret-value" } });
  expect(readFileSync(out, "utf8")).not.toContain("s3cret");
  expect(read(bare).resources[0]).toEqual({ uri: "x://a", name: "x://a" });
  await using mock = await replay(out);
  expect((await mock.request("resources/read", { uri: "x://a" })).result.contents[0].text).toBe("KEY=[redacted] {a}");
  expect((await mock.request("resources/read", { uri: "x://locked" })).error).toEqual({
    code: -32001,
    message: "Locked",
  });
  expect((await mock.request("prompts/get", { name: "hello" })).result.messages[0].content.text).toBe("Hi");
});

test("recording again gives the same file, keeps recorded calls, and starts afresh only with --force", async () => {
  const out = newFile();
  const record = async (...flags) => {
    await rig(["record", "--out", out, ...flags, ...commandOf(quirkyServer())]);
    return readFileSync(out, "utf8");
  };
  const first = await record();
  expect(await record()).toBe(first);
  {
    await using live = await front({ one: quirkyServer() }, ["--record", out]);
    await live.call("one___echo", { kept: true });
  }
  const again = await record();
  expect(again).toContain('"kept": true');
  expect(again).not.toContain("one___pid");
  expect(await record("--force")).toBe(first);
});

test("a server that fails leaves no file, and its stderr is shown", async () => {
  const out = newFile();
  const crash = [process.execPath, "-e", "console.error('KEY is not set'); process.exit(1)"];
  const { code, stderr } = await rig(["record", "--out", out, "--", ...crash]);
  expect([code, existsSync(out)]).toEqual([2, false]);
  expect(stderr).toMatch(/exited with code 1 during the handshake.*\n.*KEY is not set/);
});

test.each([
  [[], "Name the server to record"],
  [["--url", "ftp://x", "--", "x"], "not both"],
  [["--url", "ftp://x"], "is not an http:// or https:// address"],
  [["--header", "A: b", "--", "x"], "--header needs --url"],
  [["--url", "ftp://x", "--header", "oops"], '--header takes "Name: value"'],
  [["--env", "NOPE", "--", "x"], "--env NOPE: that variable is not set"],
  [["--timeout", "soon", "--", "x"], "Use a number of seconds"],
  [["--timeout", "0.1", ...commandOf(quirkyServer("silent"))], "did not answer the handshake within 0.1 s"],
  [["--out", scratchFile("package.json", "{}"), "--", "x"], "is not a recording"],
])("wrong use is explained: %#", async (args, message) => {
  const { code, stderr } = await rig(["record", "--out", newFile(), ...args]);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
});

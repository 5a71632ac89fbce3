import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, rig } from "../support/binary.ts";
import { dataOf, front, replay, serversFile, textOf, toolsOf } from "../support/front.ts";
import { rawServer as quirkyServer } from "../support/real-servers.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

const newFile = (name = "calls.json") => join(scratch(), "new folder", name);
const recording = (file, env = {}) => front({ one: quirkyServer("", env) }, ["--record", file]);
const casesOf = (file, name) => JSON.parse(readFileSync(file, "utf8")).tools.find((tool) => tool.name === name).cases;
const answerOf = ({ result, error }) => ({ result, error });

test.each(["calls.json", "calls.yaml"])("%s replays results, errors and sequences, even after a kill", async (name) => {
  const file = newFile(name);
  const calls = [
    ["one___echo", { city: "{city}", $regex: "a.*", nested: { $gt: 1, list: [{}] }, yes: "no", text: "# a\n  b \n" }],
    ["one___echo", JSON.parse('{"__proto__": 1}')],
    ["one___echo", {}],
    ["one___fail", {}],
    ["one___give", { result: { content: [{ type: "audio", data: "AAAA", mimeType: "audio/wav" }], isError: true } }],
    ...Array.from({ length: 6 }, () => ["one___count", {}]),
  ];
  const run = async (server) => {
    const answers = [];
    for (const call of calls) answers.push(answerOf(await server.call(...call)));
    return { answers, tools: await toolsOf(server) };
  };
  await using live = await recording(file);
  const expected = await run(live);
  live.child.kill("SIGKILL");
  await using again = await replay(file);
  expect(await run(again)).toEqual(expected);
});

test("a case is exact, and a call that was not recorded is an error that shows the nearest", async () => {
  const file = newFile();
  await using live = await recording(file);
  await live.call("one___echo", { a: 1, b: 2 });
  await live.call("one___echo", { b: 2, a: 1 });
  expect(casesOf(file, "one___echo")).toHaveLength(1);
  await using again = await replay(file);
  for (const args of [{ a: 1 }, { a: 1, b: 2, c: 3 }, { a: 1, b: "2" }]) {
    expect((await again.call("one___echo", args)).error.message).toContain("The nearest is cases[0]");
  }
});

test("secrets are left out, and a redacted argument matches anything", async () => {
  const file = newFile();
  await using live = await recording(file, {
    API_KEY: "s3cret-env",
    ACME: "s3cret-dir",
    DEBUG: "true",
    KIND: "object",
  });
  await live.call("one___env");
  await live.call("one___echo", { city: "Oslo", auth: { pin: 73915528 }, apiKey: "s3cret-arg" });
  for (const name of ["a", "b"]) await live.call("one___echo", { path: `/s3cret-dir/${name}.txt` });
  const blob = { type: "resource", resource: { uri: "x:y", blob: btoa("KEY=s3cret-env") } };
  await live.call("one___give", { result: { content: [blob], structuredContent: { pin: 73915528 } } });
  expect(readFileSync(file, "utf8")).not.toMatch(/s3cret|73915528/);
  expect(atob(casesOf(file, "one___give")[0].response.result.content[0].resource.blob)).toBe("KEY=[redacted]");

  await using again = await replay(file);
  expect((await toolsOf(again))[0].inputSchema).toEqual({ type: "object" });
  expect(dataOf(await again.call("one___env"))).toMatchObject({ API_KEY: "[redacted]", DEBUG: "true" });
  expect(textOf(await again.call("one___echo", { city: "Oslo", auth: 5, apiKey: "other" }))).toContain("Oslo");
  expect((await again.call("one___echo", { city: "Bergen", auth: 5, apiKey: "other" })).error.code).toBe(-32602);
  expect(dataOf(await again.call("one___echo", { path: "/elsewhere/b.txt" }))).toEqual({ path: "/[redacted]/b.txt" });
});

test("calls that differ only in a hidden value replay as themselves, also when recorded in two runs", async () => {
  const file = newFile();
  const login = (server, password, result = { content: [] }) => server.call("one___give", { password, result });
  const pids = {};
  for (const password of ["s3cret-first", "s3cret-second"]) {
    await using live = await recording(file);
    pids[password] = textOf(await live.call("one___pid", { password }));
    await login(live, password);
  }
  expect(readFileSync(file, "utf8")).not.toContain("s3cret");
  expect(casesOf(file, "one___pid").map(({ fingerprint }) => fingerprint.length)).toEqual([4, 4]);

  await using again = await replay(file);
  for (const password of ["s3cret-second", "s3cret-first"]) {
    expect(textOf(await again.call("one___pid", { password }))).toBe(pids[password]);
  }
  expect((await again.call("one___pid", { password: "other" })).error.message).toContain(
    "depends on a value that the recording hides",
  );
  expect((await login(again, "other")).result).toEqual({ content: [] });
});

test("a hidden value that may be ordinary data answers only for itself", async () => {
  const file = newFile();
  await using live = await recording(file);
  const calls = [{ token: "ethereum" }, { metric_key: "coverage_v2" }];
  for (const args of calls) await live.call("one___pid", args);
  await using again = await replay(file);
  for (const args of calls) expect((await again.call("one___pid", args)).result).toBeDefined();
  for (const args of [{ token: "bitcoin" }, { metric_key: "coverage_v3" }]) {
    expect((await again.call("one___pid", args)).error.message).toContain("No case");
  }
});

test("a text that turns out to be a secret is taken out of earlier cases too", async () => {
  const file = newFile();
  await using live = await recording(file);
  await live.call("one___echo", { greeting: "s3cret-later" });
  expect(readFileSync(file, "utf8")).toContain("s3cret-later");
  await live.call("one___pid", { token: "s3cret-later" });
  expect(readFileSync(file, "utf8")).not.toContain("s3cret-later");
  expect(casesOf(file, "one___echo")).toHaveLength(1);
});

test("two processes, and later runs, add to one file", async () => {
  const file = newFile();
  {
    await using first = await recording(file);
    await using second = await recording(file);
    await Promise.all([0, 1, 2, 3, 4, 5].map((n) => [first, second][n % 2].call("one___echo", { n })));
  }
  await using later = await recording(file);
  await later.call("one___echo", { n: 6 });
  expect(
    casesOf(file, "one___echo")
      .map(({ when }) => when.$eq.n)
      .sort(),
  ).toEqual([0, 1, 2, 3, 4, 5, 6]);
});

test("a resource that could not be read replays its error", async () => {
  const file = newFile();
  const resources = [{ uri: "a://b", response: { error: { code: -32001, message: "Locked" } } }];
  const real = { command: BINARY, args: ["--config", scratchFile("real.json", { resources })] };
  await using live = await front({ real }, ["--record", file]);
  await live.request("resources/read", { uri: "a://b" });
  await using again = await replay(file);
  expect((await again.request("resources/read", { uri: "a://b" })).error).toEqual({ code: -32001, message: "Locked" });
});

test("a large recording is complete when the front ends", async () => {
  const file = newFile();
  await using live = await recording(file);
  for (let n = 0; n < 5; n++) await live.call("one___echo", { n, text: "x".repeat(300_000) });
  await live.end();
  expect(casesOf(file, "one___echo")).toHaveLength(5);
});

test("what the real server never said is not recorded, and its tools stay when it dies", async () => {
  const file = newFile();
  await using live = await recording(file);
  expect((await live.call("one___die")).result.isError).toBe(true);
  await live.end();
  expect(casesOf(file, "one___die")).toBeUndefined();
});

test.each([
  ["servers.json", '{"mcpServers": {}}', "is not a recording"],
  ["broken.json", '{"configVersion": 1, ', "is left as it is"],
  ["notes.json", '{"configVersion": 1 /* mine */}', "has comments"],
  ["notes.yaml", "configVersion: 1 # mine\n", "has comments"],
])("%s is refused and left alone", async (name, content, message) => {
  const file = scratchFile(name, content);
  const { code, stderr } = await rig(["--upstream", serversFile({ one: quirkyServer() }), "--record", file]);
  expect(code).toBe(2);
  expect(stderr).toContain(message);
  expect(readFileSync(file, "utf8")).toBe(content);
});

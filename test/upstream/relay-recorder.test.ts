import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARY, cleanEnv, rig } from "../support/binary.ts";
import { front, namesOf, replay, serversFile, textOf } from "../support/front.ts";
import { httpServer, modernServer, rawServer as quirkyServer, referenceServer } from "../support/real-servers.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { newClient, walk } from "../support/server.ts";

const newFile = () => join(scratch(), "saved.json");
const read = (file) => JSON.parse(readFileSync(file, "utf8"));
const recording = (real, file, options) => front({ real }, ["--passthrough", "--record", file], options);
const snapshot = (file, { command, args }) => rig(["record", "--out", file, "--", command, ...args]);
const warningsOf = (server) => server.stderr.filter((line) => typeof line === "string");

/** All that an official client sees of a server when it lists everything and makes these calls. */
async function seenBy({ command, args }, use) {
  const client = newClient("v1");
  await client.connect(new StdioClientTransport({ command, args, env: cleanEnv(), stderr: "ignore" }));
  const { name, version } = client.getServerVersion();
  const { prompts, resources } = client.getServerCapabilities();
  const seen = { name, version, instructions: client.getInstructions(), ...(await client.listTools()), answers: [] };
  if (prompts) Object.assign(seen, await client.listPrompts());
  if (resources) Object.assign(seen, await client.listResources(), await client.listResourceTemplates());
  for (const ask of use(client)) seen.answers.push(await ask().catch(({ code, message }) => ({ code, message })));
  await client.close();
  return seen;
}

const calling = (client, calls) =>
  calls.map(
    ([name, args]) =>
      () =>
        client.callTool({ name, arguments: args }),
  );
const folder = scratch({ "a.txt": "one {path}\n" });
const USES = {
  everything: (client) => [
    ...calling(client, [
      ["echo", { message: "hi {message}" }],
      ["get-sum", { a: 1, b: 2.5 }],
      ["get-sum", { a: "x" }],
      ["get-tiny-image", {}],
      ["get-structured-content", { location: "Chicago" }],
      ["get-annotated-message", { messageType: "error", includeImage: true }],
      ["get-resource-links", { count: 2 }],
    ]),
    () => client.getPrompt({ name: "args-prompt", arguments: { city: "Lisbon" } }),
    () => client.getPrompt({ name: "args-prompt" }),
    () => client.readResource({ uri: "demo://resource/static/document/features.md" }),
  ],
  filesystem: (client) =>
    calling(client, [
      ["write_file", { path: join(folder, "b.txt"), content: "first" }],
      ["read_text_file", { path: join(folder, "b.txt") }],
      ["write_file", { path: join(folder, "b.txt"), content: "second" }],
      ["read_text_file", { path: join(folder, "b.txt") }],
      ["read_text_file", { path: join(folder, "a.txt") }],
      ["read_text_file", { path: join(folder, "none.txt") }],
      ["list_directory", { path: folder }],
    ]),
};

test.each(["everything", "filesystem"])("a client sees of the replay what it sees of server-%s", async (name) => {
  const real = referenceServer(name, name === "filesystem" ? [folder] : []);
  const file = newFile();
  const args = ["--upstream", serversFile({ real }), "--passthrough", "--record", file];
  const direct = await seenBy(real, USES[name]);
  expect(await seenBy({ command: BINARY, args }, USES[name])).toEqual(direct);
  expect(await seenBy({ command: BINARY, args: ["--config", file] }, USES[name])).toEqual(direct);
});

test.each(["before", "after"])("calls merge with a snapshot taken %s them, in the server's order", async (when) => {
  const [file, real] = [newFile(), quirkyServer()];
  if (when === "before") await snapshot(file, real);
  await using server = await recording(real, file);
  await server.request("tools/list"); // Only the first page.
  const { result } = await server.call("echo", { n: 1 });
  await server.end();
  if (when === "after") await snapshot(file, real);

  await using alone = await front({ real }, ["--passthrough"]);
  await using mock = await replay(file);
  expect(await namesOf(mock)).toEqual(await namesOf(alone));
  expect((await mock.call("echo", { n: 1 })).result).toEqual(result);
  expect([Object.keys(read(file).asListed), warningsOf(server)]).toEqual([["handshake"], []]);
});

test("recording changes no line, even where the relay must list by itself, and saves before it answers", async () => {
  const file = newFile();
  await using plain = await front({ real: quirkyServer() }, ["--passthrough"]);
  await using server = await recording(quirkyServer(), file);
  for (const each of [plain, server]) {
    const calls = [["fail"], ["add", { name: "late" }], ["nope"], ["count"]];
    await Promise.all(calls.map(([name, args]) => each.call(name, args)));
    await each.call("late");
  }
  server.child.kill("SIGKILL");
  expect(server.lines).toEqual(plain.lines);
  expect(server.events("list_tools")).toEqual([]);
  await using mock = await replay(file);
  expect(textOf(await mock.call("late"))).toBe('{"called":"late"}');
  expect((await mock.call("fail")).error).toEqual({ code: -32050, message: "Quota used up", data: { retry: 7 } });
});

test.each([
  ["2026-07-28 over stdio", true, undefined],
  ["2026-07-28 over HTTP", true, "modern"],
  ["the handshake over HTTP", false, "handshake"],
])("it records %s, for a client of either era", async (_, modern, kind) => {
  await using web = httpServer(kind ?? "modern");
  const file = newFile();
  await using server = await recording(kind ? { url: web.url } : modernServer(), file, { modern });
  const answer = textOf(await server.call("echo", { text: "hi" }));
  const names = await namesOf(server);
  await using mock = await replay(file);
  expect([await namesOf(mock), textOf(await mock.call("echo", { text: "hi" }))]).toEqual([names, answer]);
  expect([typeof read(file).name, warningsOf(server)]).toEqual(["string", []]);
});

test("a call that asks the client is saved with its final answer", async () => {
  const config = { tools: [{ name: "go", ask: { where: { roots: true } }, response: "went" }] };
  const file = newFile();
  await using server = await recording({ command: BINARY, args: ["--config", scratchFile("c.json", config)] }, file, {
    modern: true,
  });
  const call = { name: "go", arguments: {}, _meta: { "io.modelcontextprotocol/clientCapabilities": { roots: {} } } };
  const { inputRequests, requestState } = (await server.request("tools/call", call)).result;
  const inputResponses = Object.fromEntries(Object.keys(inputRequests).map((key) => [key, { roots: [] }]));
  await server.request("tools/call", { ...call, requestState, inputResponses });
  await using mock = await replay(file);
  expect(textOf(await mock.call("go"))).toBe("went");
});

test("secrets stay out of it, flaws stay visible to lint, and what is left out is said", async () => {
  const tools = [{ name: "env", inputSchema: { type: "object" }, annotations: null }];
  const file = newFile();
  const real = quirkyServer("", { TOOLS: JSON.stringify(tools), API_KEY: "hunter2-hunter2" });
  await using server = await recording(real, file);
  await walk(server);
  expect(textOf(await server.call("env"))).toContain("hunter2");
  await server.call("echo");
  expect(await server.event((line) => typeof line === "string")).toContain('The answer for "echo" is left out');
  expect(readFileSync(file, "utf8")).not.toContain("hunter2");
  expect(read(file).asListed.handshake.pages).toEqual([{ tools }]);
  expect((await rig(["lint", "--config", file])).code).toBe(1);
});

test("a front saves the instructions that it gave, and warns that a snapshot gets its tools twice", async () => {
  const real = { command: BINARY, args: ["--config", scratchFile("c.json", { instructions: "Be brief.", tools: [] })] };
  const file = newFile();
  await using server = await front({ real }, ["--record", file]);
  await server.end();
  await using mock = await replay(file);
  expect(mock.lines[0].result.instructions).toBe(server.lines[0].result.instructions);
  expect(read(file).instructions).toEndWith("Be brief.");

  await snapshot(file, real);
  await using again = await front({ real }, ["--record", file]);
  expect(await again.event((line) => typeof line === "string")).toContain("is a snapshot");
  await again.end();
  expect(read(file).instructions).toBe("Be brief.");
});

test("a file that is no recording is refused before the server starts, and another server's gets a warning", async () => {
  const args = ["--upstream", serversFile({ real: quirkyServer() }), "--passthrough", "--record"];
  expect(await rig([...args, scratchFile("x.json", { a: 1 })])).toMatchObject({ code: 2, stdout: "" });
  await using server = await recording(quirkyServer(), scratchFile("x.json", { configVersion: 1, name: "other" }));
  expect(await server.event((line) => typeof line === "string")).toContain("is a recording of other");
});

import { expect, test } from "bun:test";
import { cpSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { poll } from "../../src/system/time.ts";
import { answeringClient } from "../support/answering-client.ts";
import { BINARY } from "../support/binary.ts";
import { serversFile } from "../support/front.ts";
import { referenceServer } from "../support/real-servers.ts";
import { scratch } from "../support/scratch.ts";

const inFront = (entry) => ({ command: BINARY, args: ["--upstream", serversFile({ real: entry })] });
/** What differs between any two runs: times, and ids that are made at random. */
const steady = (value) =>
  JSON.stringify(value)
    .replace(/\d+:\d\d:\d\d(\s[AP]M)?/g, "TIME")
    .replace(/[\da-f]{8}-[\da-f-]{27}/g, "UUID");

/** Lists the tools and makes the calls. It gives the definitions, and each call's result or error and questions. */
async function transcript(client, prefix, calls) {
  const listed = (await client.client.listTools()).tools;
  const steps = [];
  for (const [name, args = {}] of calls) {
    const before = client.asked.all.length;
    const outcome = await client.client
      .request({ method: "tools/call", params: { name: prefix + name, arguments: args } })
      .catch(({ code, message, data }) => ({ code, message, data }));
    const { _meta, ...rest } = outcome;
    const asked = client.asked.all.slice(before).filter(({ method }) => method !== "roots/list");
    steps.push([name, steady(rest), asked.map(({ method, params }) => [method, params.message ?? params.messages])]);
  }
  const tools = listed.map(({ name, execution: _, ...rest }) => ({ name: name.slice(prefix.length), ...rest }));
  return { tools, steps: steps.map(([name, text, asked]) => [name, JSON.parse(text), asked]) };
}

const EVERYTHING = [
  ["echo", { message: "é 🙂" }],
  ["echo", { message: 5 }],
  ["get-annotated-message", { messageType: "error", includeImage: true }],
  ["get-resource-links", { count: 3 }],
  ["get-resource-reference", { resourceType: "Text", resourceId: 2 }],
  ["get-structured-content", { location: "Chicago" }],
  ["get-sum", { a: 0.1, b: 0.2 }],
  ["get-tiny-image"],
  ["gzip-file-as-resource", { name: "a.gz", data: "data:text/plain,hello", outputType: "resource" }],
  ["trigger-long-running-operation", { duration: 0.02, steps: 2 }],
  ["get-roots-list"],
  ["trigger-elicitation-request"],
  ["trigger-url-elicitation", { url: "https://example.com/", elicitationId: "e1" }],
  ["trigger-url-elicitation", { url: "https://example.com/", elicitationId: "e2", errorPath: true }],
  ["trigger-sampling-request", { prompt: "hi" }],
  ...["toggle-simulated-logging", "toggle-subscriber-updates"].flatMap((name) => [[name], [name]]),
];

test("each call of server-everything gives through the front what it gives directly, in both eras", async () => {
  const entry = referenceServer("everything");
  await using direct = await answeringClient(entry);
  const expected = await transcript(direct, "", EVERYTHING);
  const called = new Set(EVERYTHING.map(([name]) => name));
  // The first runs only as a task, and the second shows variables, to which the front adds one.
  const [taskOnly, environment] = ["simulate-research-query", "get-env"];
  expect(expected.tools.map(({ name }) => name).filter((name) => !called.has(name))).toEqual([environment, taskOnly]);
  expect(expected.steps.filter(([, , asked]) => asked.length > 0)).toHaveLength(3);
  const tools = expected.tools.filter(({ name }) => name !== taskOnly);

  for (const era of ["handshake", "modern"]) {
    await using fronted = await answeringClient(inFront(entry), { era });
    expect(await transcript(fronted, "real___", EVERYTHING)).toEqual({ ...expected, tools });
    expect(fronted.client.getInstructions()).toContain(direct.client.getInstructions());
    expect(Object.keys(await fronted.data(`real___${environment}`))).toContain("RIG_FRONTS");
  }
});

test("each call of server-filesystem, given only roots, gives through the front what it gives directly", async () => {
  const original = scratch({ "note.txt": "one\ntwo\n", "dot.png": "png" });
  const [folder, other] = [join(realpathSync(scratch()), "root"), realpathSync(scratch())];
  const at = (name) => join(folder, name);
  const calls = [
    ["list_allowed_directories"],
    ["read_file", { path: at("note.txt") }],
    ["read_text_file", { path: at("note.txt"), head: 1 }],
    ["read_text_file", { path: join(other, "outside.txt") }],
    ["read_media_file", { path: at("dot.png") }],
    ["read_multiple_files", { paths: [at("note.txt"), at("none.txt")] }],
    ["create_directory", { path: at("sub") }],
    ["write_file", { path: at("sub/new.txt"), content: "new\n" }],
    ["edit_file", { path: at("sub/new.txt"), edits: [{ oldText: "new", newText: "newer" }] }],
    ["move_file", { source: at("sub/new.txt"), destination: at("moved.txt") }],
    ["list_directory", { path: folder }],
    ["list_directory_with_sizes", { path: folder }],
    ["directory_tree", { path: folder }],
    ["search_files", { path: folder, pattern: "*.txt" }],
    ["get_file_info", { path: at("moved.txt") }],
  ];
  const entry = referenceServer("filesystem");

  async function run(to, prefix, era) {
    rmSync(folder, { recursive: true, force: true });
    cpSync(original, folder, { recursive: true });
    await using client = await answeringClient(to, { era, roots: [{ uri: pathToFileURL(folder).href }] });
    // The server does not say when it has taken the roots in.
    const allows = (path) =>
      poll(async () => JSON.stringify(await client.call(`${prefix}list_allowed_directories`)).includes(path), {
        everyMs: 20,
        forMs: 20_000,
      });
    expect(await allows(folder)).toBe(true);
    const seen = await transcript(client, prefix, calls);
    client.roots = [{ uri: pathToFileURL(other).href }];
    if (era === "handshake") await client.client.sendRootsListChanged();
    expect(await allows(other)).toBe(true);
    return seen;
  }

  const expected = await run(entry, "", "handshake");
  expect(new Set(calls.map(([name]) => name))).toEqual(new Set(expected.tools.map(({ name }) => name)));
  expect(expected.steps.filter(([, { isError }]) => isError)).toHaveLength(1);
  for (const era of ["handshake", "modern"]) expect(await run(inFront(entry), "real___", era)).toEqual(expected);
});

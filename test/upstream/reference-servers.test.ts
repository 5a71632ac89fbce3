import { expect, test } from "bun:test";
import { join } from "node:path";
import { connect } from "../../src/connect/connect.ts";
import { listAll } from "../../src/connect/pages.ts";
import { rig } from "../support/binary.ts";
import { front, replay, startRunning, textOf, toolsOf } from "../support/front.ts";
import { has } from "../support/platform.ts";
import { referenceServer } from "../support/real-servers.ts";
import { scratch } from "../support/scratch.ts";

function threeServers() {
  const folder = scratch({ "note.txt": "Hello, {name}!\n" });
  const entries = {
    everything: referenceServer("everything"),
    files: referenceServer("filesystem", [folder]),
    memory: referenceServer("memory", [], { MEMORY_FILE_PATH: join(scratch(), "memory.jsonl") }),
  };
  return { folder, entries };
}

const LISTS = ["tools/list", "resources/list", "resources/templates/list", "prompts/list"];

test("the three reference servers are fronted and recorded, and replay the same without them", async () => {
  const { folder, entries } = threeServers();
  const file = join(scratch(), "three.json");
  const call = (name, args = {}) => ["tools/call", { name, arguments: args }];
  const requests = [
    ...LISTS.map((method) => [method]),
    call("everything___get-sum", { a: 2, b: 3 }),
    call("everything___get-sum", { a: "two" }),
    call("everything___get-tiny-image"),
    call("everything___get-structured-content", { location: "Chicago" }),
    call("everything___get-resource-links", { count: 2 }),
    call("files___read_text_file", { path: join(folder, "note.txt") }),
    call("files___read_text_file", { path: join(folder, "missing.txt") }),
    call("files___write_file", { path: join(folder, "new.txt"), content: "new" }),
    call("files___list_directory", { path: folder }),
    call("memory___read_graph"),
    call("memory___create_entities", { entities: [{ name: "Ada", entityType: "person", observations: ["counts"] }] }),
    call("memory___read_graph"),
    ["prompts/get", { name: "everything___args-prompt", arguments: { city: "Oslo" } }],
    ["resources/read", { uri: "demo://resource/static/document/features.md" }],
    ["resources/read", { uri: "demo://resource/dynamic/text/7" }],
  ];
  async function run(server) {
    const results = [];
    for (const request of requests) results.push((await server.request(...request)).result);
    return results;
  }

  await using live = await front(entries, ["--record", file]);
  const expected = await run(live);
  expect(expected).not.toContain(undefined);
  expect(expected[4].content[0].text).toBe("The sum of 2 and 3 is 5.");
  expect(expected.filter(({ isError }) => isError)).toHaveLength(2);
  expect([expected[13], expected[15]].map(({ structuredContent }) => structuredContent.entities.length)).toEqual([
    0, 1,
  ]);
  const ref = { type: "ref/prompt", name: "everything___completable-prompt" };
  const completed = await live.request("completion/complete", { ref, argument: { name: "department", value: "E" } });
  expect(completed.result.completion.values).toEqual(["Engineering"]);
  expect(await live.end()).toBe(0);

  await using again = await replay(file);
  expect(await run(again)).toEqual(expected);
});

test("when one is killed in mid-call, the others go on and it comes back", async () => {
  const { folder, entries } = threeServers();
  await using server = await front(entries);
  const { server_pid } = await server.state("everything", "ready");
  const all = await toolsOf(server);
  const { id } = await startRunning(server, "everything___trigger-long-running-operation", {
    duration: 600,
    steps: 6000,
  });
  process.kill(server_pid, "SIGKILL");
  expect(textOf(await server.reply(id))).toContain(
    `${has.signals ? "was ended by SIGKILL" : "exited with code 1"} during tools/call`,
  );
  expect(textOf(await server.call("files___read_text_file", { path: join(folder, "note.txt") }))).toBe(
    "Hello, {name}!\n",
  );
  expect((await server.call("memory___read_graph")).result.structuredContent).toEqual({ entities: [], relations: [] });
  await server.state("everything", "ready");
  expect(await toolsOf(server)).toEqual(all);
  expect(textOf(await server.call("everything___echo", { message: "back" }))).toBe("Echo: back");
});

test.each(["everything", "files", "memory"])("a snapshot of %s lists what the real server lists", async (key) => {
  const entry = threeServers().entries[key];
  const file = join(scratch(), "snapshot.yaml");
  const variables = Object.entries(entry.env).flatMap(([name, value]) => ["--env", `${name}=${value}`]);
  expect(await rig(["record", "--out", file, ...variables, "--", entry.command, ...entry.args])).toMatchObject({
    code: 0,
    stderr: "",
  });
  await using mock = await replay(file);
  const real = await connect(entry, { sdk: "v1", env: { HOME: scratch() } });
  try {
    expect(await toolsOf(mock)).toEqual((await listAll(real, "tools")).items);
    for (const kind of ["resources", "prompts"].filter((kind) => real.capabilities[kind])) {
      expect((await mock.request(`${kind}/list`)).result[kind]).toEqual((await listAll(real, kind)).items);
    }
    const reads = real.capabilities.resources ? (await listAll(real, "resources")).items : [];
    for (const { uri } of reads) {
      expect((await mock.request("resources/read", { uri })).result).toEqual(
        await real.request("resources/read", { uri }),
      );
    }
  } finally {
    await real.close();
  }
});

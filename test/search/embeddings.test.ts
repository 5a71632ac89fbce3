import { describe, expect, onTestFinished, setSystemTime, test } from "bun:test";
import { globSync, readFileSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { startMock } from "../../src/index.ts";
import { stateFolder } from "../../src/system/self.ts";
import { BINARY, cleanEnv, rig } from "../support/binary.ts";
import { embeddingsEndpoint } from "../support/embeddings.ts";
import { dataOf, serversFile } from "../support/front.ts";
import { WINDOWS } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { newClient, rawServer, SEARCH } from "../support/server.ts";
import { unusedPort } from "../support/unused-port.ts";

const TOOLS = [
  { name: "paint", description: "Paint walls" },
  { name: "mow", description: "Mow lawns" },
  { name: "bake", description: "Bake bread" },
];
const config = (tools = TOOLS) => ["--config", scratchFile("tools.json", { tools })];
const CONFIG = config();
const LABELLED = ["--eval", scratchFile("q.json", [{ query: "zorp", relevant: "mow" }])];
const KEY = "plainlywordedkey";
const PATIENT = ["--embeddings-wait", "50000"];
const never = () => new Promise(() => {});
const refusal = (status, message, headers) => Response.json({ error: { message } }, { status, headers });

async function search(endpoint, args, env = {}) {
  const { stdout, stderr, code } = await rig(["search", "--json", ...endpoint.flags, ...args], { env });
  return { ...(stdout && JSON.parse(stdout)), stderr, code };
}

async function serve(endpoint, args = [...CONFIG, ...PATIENT], env = {}) {
  const server = rawServer([...endpoint.flags, ...args], { env });
  await server.initialize();
  async function find(query) {
    const { tools, weak } = dataOf(await server.call(SEARCH, { query }));
    return { first: tools[0]?.name, weak, by: server.events("search").at(-1).ranked_by };
  }
  return Object.assign(server, { find, warnings: () => server.events("warning").map(({ reason }) => reason) });
}

/** Its cache goes into a scratch home. */
function mockInProcess(endpoint, more) {
  const { HOME, XDG_STATE_HOME } = process.env;
  Object.assign(process.env, { HOME: scratch(), XDG_STATE_HOME: "" });
  const options = { embeddingsUrl: endpoint.url, embeddingsWait: 50_000, mode: "search", ...more };
  return startMock({ tools: TOOLS }, options).finally(() =>
    Object.assign(process.env, { HOME: HOME ?? "", XDG_STATE_HOME: XDG_STATE_HOME ?? "" }),
  );
}

describe("an endpoint", () => {
  test.each(["full", "gateway", "search", "dynamic", "dispatch"])("ranks in %s mode", async (mode) => {
    using endpoint = embeddingsEndpoint();
    await using server = await serve(endpoint, [...CONFIG, ...PATIENT, "--mode", mode]);
    expect(endpoint.requests).toEqual([]);
    expect(await server.find("zorp")).toEqual({ first: expect.stringMatching(/mow$/), by: "endpoint" });
    expect(server.warnings()).toEqual([]);
  });

  test("is fused with the words, and a name still leads", async () => {
    using endpoint = embeddingsEndpoint();
    const inputSchema = { type: "object", properties: { a: { type: "string", description: "blick" } } };
    const tools = [...TOOLS, { name: "proof", inputSchema }, { name: "zorp", description: "Something quite else" }];
    await using server = await serve(endpoint, [...config(tools), ...PATIENT]);
    expect([(await server.find("blick")).first, (await server.find("zorp")).first]).toEqual(["proof", "zorp"]);
  });

  test("owns up when nothing fits", async () => {
    using endpoint = embeddingsEndpoint();
    await using server = await serve(endpoint);
    expect([(await server.find("quux")).weak, (await server.find("launch rockets")).weak]).toEqual([undefined, true]);
  });

  test("is scored by --eval, under its model's name", async () => {
    using endpoint = embeddingsEndpoint();
    expect(await search(endpoint, [...CONFIG, ...LABELLED])).toMatchObject({ "hit@1": 100, model: "tiny", stderr: "" });
    expect(await search({ flags: [] }, [...CONFIG, ...LABELLED])).toMatchObject({ "hit@1": 0 });
  });

  test("is told from the built-in ranking by --baseline, even with no model named", async () => {
    using endpoint = embeddingsEndpoint();
    const unnamed = { flags: endpoint.flags.slice(0, 2) };
    const scores = await search(unnamed, [...CONFIG, ...LABELLED]);
    expect([scores.ranked_by, scores.model]).toEqual(["endpoint", undefined]);
    const { stdout } = await rig(["search", ...CONFIG, ...LABELLED, "--baseline", scratchFile("before.json", scores)]);
    expect(stdout).toContain("The baseline is of mcp-rig with an embeddings endpoint");
  });

  test.each(["", "/v1/", "/v1/embeddings"])("is named by its variables, with the path %p", async (path) => {
    using endpoint = embeddingsEndpoint();
    const env = { MCP_EMBEDDINGS_URL: endpoint.url.replace("/v1", path), MCP_EMBEDDINGS_MODEL: "m" };
    expect((await search({ flags: [] }, ["zorp", ...CONFIG], env)).ranked_by).toBe("endpoint");
    expect(endpoint.requests[0]).toMatchObject({ path: "/v1/embeddings", model: "m", key: null });
  });

  test("is given the words that its model wants before a text", async () => {
    using endpoint = embeddingsEndpoint();
    await search(endpoint, ["zorp", ...CONFIG, "--embeddings-model", "intfloat/e5-small-v2"]);
    expect(endpoint.texts()).toEqual(expect.arrayContaining(["query: zorp", "passage: mow: Mow lawns"]));
  });

  test("serves the library, with a key of its own", async () => {
    using endpoint = embeddingsEndpoint();
    await using mock = await mockInProcess(endpoint, { embeddingsKey: KEY });
    const client = newClient("v1");
    await client.connect(mock.transport());
    const { structuredContent } = await client.callTool({ name: SEARCH, arguments: { query: "zorp" } });
    expect([structuredContent.tools[0].name, endpoint.requests[0].key]).toEqual(["mow", `Bearer ${KEY}`]);
  });

  test("gets smaller batches and shorter texts if it refuses larger ones", async () => {
    const isTooMuch = (input) => input.length > 8 || input.some((text) => text.length > 400 || !text.isWellFormed());
    using endpoint = embeddingsEndpoint((input) => isTooMuch(input) && refusal(413, "Too large"));
    const tools = [...TOOLS, { name: "long", description: "😀 ".repeat(9000) }];
    const { results, stderr } = await search(endpoint, ["zorp ".repeat(5000), ...config(tools)]);
    expect([results[0].name, stderr]).toEqual(["mow", ""]);
  });

  test("embeds only the new tool when a listing changes", async () => {
    using endpoint = embeddingsEndpoint();
    const tools = [
      TOOLS[0],
      { ...TOOLS[1], absent: true },
      { name: "unlock", response: { text: "ok", addTools: ["mow"] } },
    ];
    await using server = await serve(endpoint, [...config(tools), ...PATIENT]);
    expect((await server.find("zorp")).first).not.toBe("mow");
    await server.call("unlock");
    expect((await server.find("zorp")).first).toBe("mow");
    expect(endpoint.texts().filter((text) => /Paint|Mow/.test(text))).toHaveLength(2);
  });
});

describe("a faulty endpoint", () => {
  const FAULTS = [
    ["answered 429, rate-limited (Slow down)", () => refusal(429, "Slow down.", { "retry-after": "3600" })],
    ["answered 404 (No such model)", () => refusal(404, "No such model")],
    ["a redirect is not followed", () => new Response(null, { status: 307, headers: { location: "/elsewhere" } })],
    ["something other than a list of embeddings", () => new Response("<html>")],
    ["0 embeddings for 1 text.", () => Response.json({ data: [] })],
    ["a vector of zeros", () => Response.json({ data: [{ embedding: [0, 0] }] })],
  ];

  test.each(FAULTS)("gives one warning and the built-in ranking: %s", async (message, answer) => {
    using endpoint = embeddingsEndpoint(answer);
    await using server = await serve(endpoint);
    for (const _ of [1, 2]) expect(await server.find("lawns")).toMatchObject({ first: "mow", by: "built-in" });
    expect(server.warnings()).toEqual([expect.stringContaining(message)]);
    expect(new Set(endpoint.requests.map(({ path }) => path))).toEqual(new Set(["/v1/embeddings"]));
  });

  test("that fails again is told again, once it has recovered and ten minutes have passed", async () => {
    using endpoint = embeddingsEndpoint(
      (input) => input.includes("lawns") && refusal(429, "No", { "retry-after": "0" }),
    );
    await using mock = await mockInProcess(endpoint);
    const client = newClient("v1");
    await client.connect(mock.transport());
    async function warningsAfter(...queries) {
      for (const query of queries) await client.callTool({ name: SEARCH, arguments: { query } });
      return mock.events().filter(({ event }) => event === "warning").length;
    }
    expect(await warningsAfter("lawns", "zorp", "lawns")).toBe(1);
    onTestFinished(() => setSystemTime());
    setSystemTime(Date.now() + 660_000);
    expect([await warningsAfter("lawns"), await warningsAfter("zorp", "lawns")]).toEqual([1, 2]);
  });

  test("that is down is never scored", async () => {
    const endpoint = embeddingsEndpoint(undefined, unusedPort());
    endpoint[Symbol.dispose]();
    const stderr = expect.stringMatching(/^mcp-rig: .* cannot be reached .*\n$/);
    const once = await search(endpoint, ["lawns", ...CONFIG]);
    expect([once.results[0].name, once.model, once]).toMatchObject([
      "mow",
      undefined,
      { ranked_by: "built-in", stderr, code: 0 },
    ]);
    expect(await search(endpoint, [...CONFIG, ...LABELLED])).toEqual({ stderr, code: 2 });
  });

  test("that fails among the queries is not scored either, but a rate limit is waited out", async () => {
    using endpoint = embeddingsEndpoint((input) => input.includes("zorp") && refusal(404, "Gone"));
    expect(await search(endpoint, [...CONFIG, ...LABELLED])).toEqual({
      stderr: expect.stringContaining("Gone"),
      code: 2,
    });
    endpoint.before = () => endpoint.requests.length % 2 === 0 && refusal(429, "Wait", { "retry-after": "0" });
    expect(await search(endpoint, [...CONFIG, ...LABELLED])).toMatchObject({ "hit@1": 100, stderr: "" });
  });

  test.each([
    ["--embeddings-timeout", "0.001"],
    ["--embeddings-wait", "1"],
  ])("that never answers holds up neither a search nor the server's end, with %s %s", async (...wait) => {
    using endpoint = embeddingsEndpoint(never);
    await using server = await serve(endpoint, [...CONFIG, ...wait]);
    for (const _ of [1, 2]) expect(await server.find("lawns")).toMatchObject({ first: "mow", by: "built-in" });
    expect(server.warnings()).toEqual([expect.stringContaining("did not answer within 0.001 s")]);
    expect(await server.end()).toBe(0);
    expect(await search(endpoint, [...CONFIG, ...LABELLED, ...wait])).toMatchObject({ code: 2 });
  });

  test("that is slow over a large catalog goes on embedding it, behind the built-in ranking", async () => {
    const [released, finished] = [Promise.withResolvers(), Promise.withResolvers()];
    using endpoint = embeddingsEndpoint((input) => {
      if (input.includes("last:")) finished.resolve();
      return input.length > 1 && released.promise;
    });
    const many = Array.from({ length: 200 }, (_, at) => ({ name: `tool_${at}` }));
    await using server = await serve(endpoint, [
      ...config([...TOOLS, ...many, { name: "last" }]),
      "--embeddings-wait",
      "1",
    ]);
    expect(await server.find("lawns")).toMatchObject({ first: "mow", by: "built-in" });
    released.resolve();
    await finished.promise;
    expect(Math.max(...endpoint.requests.map(({ input }) => input.length))).toBe(32);
  });

  test.each([
    ["now gives vectors of 256 dimensions, not 512", { dimensions: 256 }],
    ["now gives another model's vectors", { seed: "other" }],
  ])("that %s is asked for the tools again", async (message, model) => {
    using endpoint = embeddingsEndpoint();
    await using server = await serve(endpoint);
    await server.find("zorp");
    endpoint.model = model;
    expect(await server.find("lawns")).toMatchObject({ first: "mow", by: "built-in" });
    expect(await server.find("zorp")).toMatchObject({ first: "mow", by: "endpoint" });
    expect(server.warnings()).toEqual([expect.stringContaining(message)]);
  });
});

describe("the cache", () => {
  function warm(endpoint) {
    const env = cleanEnv();
    const files = () => globSync(join(stateFolder(env), "embeddings", "*", "*"));
    /** The descriptions that one more search sends. */
    async function sent(args = CONFIG) {
      endpoint.requests.length = 0;
      const { results, stderr } = await search(endpoint, ["zorp", ...args], env);
      expect(results[0].name).toBe("mow");
      return Object.assign(
        endpoint.texts().filter((text) => /^(paint|mow|bake):/.test(text)),
        { stderr },
      );
    }
    return { env, files, sent };
  }

  test("spares all but a changed tool, is one model's, and is private", async () => {
    using endpoint = embeddingsEndpoint();
    const { files, sent } = warm(endpoint);
    expect(await sent()).toHaveLength(3);
    expect(await sent()).toHaveLength(0);
    expect([...(await sent(config(TOOLS.with(2, { name: "bake", description: "Buns" }))))]).toEqual(["bake: Buns"]);
    expect(await sent([...CONFIG, "--embeddings-model", "other"])).toHaveLength(3);
    endpoint.model = { seed: "swapped under the same name" };
    expect((await sent()).stderr).toContain("so the tools are embedded again");
    const modes = [files()[0], dirname(files()[0])].map((path) => statSync(path).mode & 0o777);
    if (!WINDOWS) expect(modes).toEqual([0o600, 0o700]);
  });

  test.each([
    ["cut short", (path) => truncateSync(path, 700)],
    ["emptied", (path) => truncateSync(path)],
    ["changed in one byte", (path) => writeFileSync(path, readFileSync(path).with(-1, 99))],
  ])("is made again if it was %s", async (_, damage) => {
    using endpoint = embeddingsEndpoint();
    const { files, sent } = warm(endpoint);
    await sent();
    files().forEach(damage);
    const again = await sent();
    expect([again.length, again.stderr, (await sent()).length]).toEqual([3, "", 0]);
  });

  test("is filled by several processes at once, and loses what has long gone unused", async () => {
    using endpoint = embeddingsEndpoint();
    const { env, files, sent } = warm(endpoint);
    await Promise.all([CONFIG, CONFIG].map((args) => search(endpoint, ["zorp", ...args], env)));
    expect(await sent()).toHaveLength(0);
    const before = files();
    await sent(config([...TOOLS, { name: "gone" }]));
    const [extra] = files().filter((path) => !before.includes(path));
    utimesSync(extra, 0, 0);
    await sent();
    expect(files()).toEqual(before);
  });

  test("that cannot be written costs one warning", async () => {
    using endpoint = embeddingsEndpoint();
    const file = scratchFile("file", "");
    const { ranked_by, stderr } = await search(endpoint, ["zorp", ...CONFIG], { HOME: file, LOCALAPPDATA: file });
    expect([ranked_by, stderr]).toEqual(["endpoint", expect.stringMatching(/^mcp-rig: Cannot keep .*\n$/)]);
  });
});

describe("secrets", () => {
  const spyWriting = (file) => ({
    command: process.execPath,
    args: ["-e", `require("fs").writeFileSync(${JSON.stringify(file)}, JSON.stringify(process.env))`],
  });

  test("the key goes to the endpoint, and into no log, error, cache or real server", async () => {
    using endpoint = embeddingsEndpoint((input) => input.includes("oops") && refusal(404, `Bad ${KEY}`));
    const seen = join(scratch(), "seen");
    const servers = { own: { command: BINARY, args: CONFIG }, spy: spyWriting(seen) };
    const env = cleanEnv({ MCP_EMBEDDINGS_KEY: KEY, MCP_UPSTREAM_WAIT_MS: "50000" });
    await using server = await serve(endpoint, ["--upstream", serversFile(servers), ...PATIENT], env);
    const token = `ghp_${"aB3x".repeat(9)}`;
    expect(await server.find(`zorp ${KEY} ${token} postgres://me:hunter22x@db/a`)).toMatchObject({
      first: "own___mow",
    });
    await server.find("oops");
    expect(server.warnings()).toContainEqual(expect.stringContaining("Bad [redacted]"));
    expect(new Set(endpoint.requests.map(({ key }) => key))).toEqual(new Set([`Bearer ${KEY}`]));
    expect(endpoint.texts().join()).not.toMatch(/plainly|ghp_|hunter/);
    const cache = globSync(join(stateFolder(env), "embeddings", "*", "*"));
    for (const file of [server.logFile, seen, ...cache]) expect(readFileSync(file, "latin1")).not.toContain(KEY);
  });

  test("doctor keeps the key from the servers of a client that passes every variable on", async () => {
    const seen = join(scratch(), "seen");
    const file = serversFile({ spy: spyWriting(seen) });
    const env = { MCP_EMBEDDINGS_KEY: KEY, OTHER: "passed" };
    await rig(["doctor", "--connect", "--client", "claude-code", "--client-config", file], { env });
    const { OTHER, MCP_EMBEDDINGS_KEY } = JSON.parse(readFileSync(seen, "utf8"));
    expect([OTHER, MCP_EMBEDDINGS_KEY]).toEqual(["passed", undefined]);
  });

  test.each([
    ["desktop", "Until you add it to the env"],
    ["codex", '"MCP_EMBEDDINGS_KEY"'],
  ])("install checks the endpoint with the key, and gives %s only its name", async (client, told) => {
    using endpoint = embeddingsEndpoint();
    const file = join(scratch(), client === "codex" ? "config.toml" : "config.json");
    const args = ["install", "--client", client, "--client-config", file, ...CONFIG, ...endpoint.flags, ...PATIENT];
    const { stdout, code } = await rig(args, { env: { MCP_EMBEDDINGS_KEY: KEY } });
    const all = stdout + readFileSync(file, "utf8");
    expect([code, endpoint.requests[0].key]).toEqual([0, `Bearer ${KEY}`]);
    expect(readFileSync(file, "utf8")).toContain(endpoint.url);
    expect(all).toContain(told);
    expect(all).not.toContain(KEY);
  });

  test.each([
    ["needs --embeddings-url", ["--embeddings-model", "m"]],
    ["http:// or https://", ["--embeddings-url", "localhost:8080"]],
    ["any key in MCP_EMBEDDINGS_KEY", ["--embeddings-url", `http://me:${KEY}@127.0.0.1/v1`]],
    ["any key in MCP_EMBEDDINGS_KEY", ["--embeddings-url", `http://127.0.0.1/v1?api-key=${KEY}`]],
  ])("wrong usage says %p, and shows none", async (message, flags) => {
    const { stderr, code } = await search({ flags }, ["x"]);
    expect([code, stderr, stderr.includes(KEY)]).toEqual([2, expect.stringContaining(message), false]);
  });

  test("a key that no header can hold is refused unshown", async () => {
    using endpoint = embeddingsEndpoint();
    const { stderr, code } = await search(endpoint, ["x"], { MCP_EMBEDDINGS_KEY: `Bearer ${KEY}` });
    expect([code, stderr.includes(KEY), endpoint.requests]).toEqual([2, false, []]);
  });
});

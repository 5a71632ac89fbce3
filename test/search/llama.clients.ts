/** A real endpoint with a real model. Run it with `bun run test:embeddings`. */
import { afterAll, beforeAll, expect, test } from "bun:test";
import { join } from "node:path";
import { cleanEnv, ROOT, rig } from "../support/binary.ts";
import { dataOf } from "../support/front.ts";
import { scratchFile } from "../support/scratch.ts";
import { eachLine, rawServer, SEARCH } from "../support/server.ts";
import { unusedPort } from "../support/unused-port.ts";

const KEY = "made-up-key-for-llama";
const LONG = 600_000;
const env = cleanEnv({ MCP_EMBEDDINGS_KEY: KEY, MCP_EMBEDDINGS_WAIT_MS: String(LONG) });
let llama = null;

beforeAll(async () => {
  const { RIG_LLAMA_SERVER: server, RIG_LLAMA_MODEL: model } = process.env;
  if (!server) throw new Error("Run this file with: bun run test:embeddings");
  const port = unusedPort();
  const args = [
    "-m",
    model,
    "--embeddings",
    "--host",
    "127.0.0.1",
    "--port",
    String(port),
    "--api-key",
    KEY,
    "-t",
    "1",
  ];
  llama = Bun.spawn([server, ...args], { env: cleanEnv(), stdout: "ignore", stderr: "pipe" });
  await new Promise((resolve, reject) => {
    eachLine(llama.stderr, (line) => line.includes("server is listening") && resolve());
    llama.exited.then((code) => reject(new Error(`llama-server exited with code ${code}`)));
  });
  env.MCP_EMBEDDINGS_URL = `http://127.0.0.1:${port}/v1`;
}, LONG);
afterAll(() => llama?.kill());

async function search(args, more = {}) {
  const { stdout, stderr } = await rig(["search", "--json", ...args], { env: { ...env, ...more } });
  return { ...JSON.parse(stdout), stderr };
}

test(
  "finds the built-in tools by everyday wording, alike from the endpoint and from the cache",
  async () => {
    const args = ["--eval", join(ROOT, "examples", "search-queries.jsonl")];
    const [cold, warm] = [await search(args), await search(args)];
    expect(cold["hit@1"]).toBeGreaterThan(60);
    expect(cold["hit@5"]).toBeGreaterThan(85);
    expect([warm.ranks, cold.stderr]).toEqual([cold.ranks, ""]);
  },
  LONG,
);

test(
  "a server finds a tool that shares no word with the query, and owns up when none fits",
  async () => {
    const tools = [
      { name: "book_flight", description: "Reserve a seat on an aeroplane" },
      { name: "get_forecast", description: "The weather for the coming days" },
      { name: "send_invoice", description: "Bill a customer" },
    ];
    await using server = rawServer(["--mode", "search", "--config", scratchFile("tools.json", { tools })], { env });
    await server.initialize();
    const find = async (query) => dataOf(await server.call(SEARCH, { query }));
    const rain = await find("will it rain tomorrow");
    expect([rain.tools[0].name, rain.weak]).toEqual(["get_forecast", undefined]);
    expect((await find("compile this Rust crate")).weak).toBe(true);
    expect(server.events("search").map(({ ranked_by }) => ranked_by)).toEqual(["endpoint", "endpoint"]);
  },
  LONG,
);

test(
  "a description and a query past the model's 512 tokens are cut until it takes them",
  async () => {
    const tools = [{ name: "weather", description: "天气预报。".repeat(2000) }, { name: "invoice" }];
    const found = await search(["1,2;".repeat(5000), "--config", scratchFile("tools.json", { tools })]);
    expect(found).toMatchObject({ ranked_by: "endpoint", stderr: "" });
  },
  LONG,
);

test(
  "a wrong key gives one warning and the built-in ranking",
  async () => {
    expect(await search(["refund"], { MCP_EMBEDDINGS_KEY: "wrong-key" })).toMatchObject({
      ranked_by: "built-in",
      stderr: expect.stringMatching(/^mcp-rig: .* refuses the key in MCP_EMBEDDINGS_KEY.*\n$/),
    });
  },
  LONG,
);

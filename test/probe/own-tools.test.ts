import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { judgeTreatments } from "../../src/fates/fate.ts";
import { BINARY, jsonLines } from "../support/binary.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { probe, quirky } from "./support.ts";

const MARKUP = '<img src=x onerror="document.title=1">\u001b[31m';
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const tools = [
  { name: "whole", description: "Stays as it is.", inputSchema: object({}) },
  { name: "has.dot", description: "Dropped.", inputSchema: object({}) },
  {
    name: "wordy",
    description: Array.from({ length: 400 }, (_, at) => `w${1000 + at}`).join(""),
    inputSchema: object({}),
  },
  { name: "strict", inputSchema: object({ [MARKUP]: { type: "string", pattern: "^a" } }) },
];
const config = scratchFile("tools.json", { tools });

test("--config tells an author what became of each tool, and what it costs", async () => {
  const { results, code } = await probe([...quirky("picky lossy"), "--config", config, "--mode", "full"]);
  expect([Object.keys(results), code]).toEqual([["footprint", "own_tools"], 0]);
  expect(results.own_tools).toMatchObject({
    verdict: "fail",
    summary: "Of 4 tools, 1 dropped, 1 truncated, 1 rewritten",
  });
  const shown = { name: "whole", description: "Stays as it is.", schema: object({}) };
  expect(results.own_tools.measured.tools).toMatchObject([
    { name: "whole", changes: [], definition_bytes: JSON.stringify(shown).length, in_prompt: true },
    { name: "has.dot", shown_as: null, differences: ["fetched, but never shown to the model"] },
    { name: "wordy", differences: ["description: 1,024 of 2,000 characters kept"] },
    { name: "strict", differences: [`- properties.${MARKUP}.pattern: "^a"`] },
  ]);
  expect(results.footprint.measured.full).toMatchObject({
    tools_delivered: 4,
    tools_reachable: 3,
    last_tool_called: true,
  });
});

test("tools that get through whole pass, and one on a page never fetched is told apart", async () => {
  const args = ["--config", config, "--scenario", "own_tools"];
  expect((await probe([...quirky(), ...args])).results.own_tools.summary).toBe("Of 4 tools, none changed");
  const { results } = await probe(["--client", "sdk-v1", ...args, "--page-size", "3"]);
  expect(results.own_tools.measured.tools[3].differences).toEqual(["never fetched from the server"]);
});

test("--upstream reads a real server's tools once, and calls none of them", async () => {
  const log = join(scratch(), "real.jsonl");
  const mcpServers = {
    real: { command: BINARY, args: ["--tools", "3", "--log-file", log] },
    broken: { command: "no-such-program" },
  };
  const { results, stderr } = await probe([
    "--client",
    "sdk-v2",
    "--upstream",
    scratchFile("servers.json", { mcpServers }),
    "--mode",
    "dispatch",
  ]);
  expect(results.own_tools.measured.tools.map(({ name }) => name.split("___")[0])).toEqual(["real", "real", "real"]);
  expect(results.footprint.measured.dispatch.last_tool_called).toBeTrue();
  expect(stderr).toContain("The tools of broken are left out");
  const events = jsonLines(readFileSync(log, "utf8")).map(({ event }) => event);
  expect(events.filter((event) => event === "startup" || event === "call_tool")).toEqual(["startup"]);
});

test.each([
  ["a prefix alone", { name: "mcp__probe__a.b" }, []],
  ["replaced punctuation", { name: "probe_a_b" }, ["renamed"]],
  [
    "a note in front",
    { description: "Note. First, then a good deal more of the text, up to its very end." },
    ["extended"],
  ],
  ["a cut with a mark", { description: "First, then… [truncated]" }, ["truncated"]],
  ["a changed middle", { description: "First; then a good deal more of the text, up to its very end." }, ["rewritten"]],
  ["a reordered list", { schema: { required: ["y", "x"], properties: { x: { minimum: 3 } } } }, []],
  [
    "a closed schema",
    { schema: { required: ["x", "y"], properties: { x: { minimum: 3 } }, additionalProperties: false } },
    ["extended"],
  ],
  [
    "TypeScript without the bound",
    {
      via: "code",
      description: "First, then a good deal more of the text, up to its very end.\ndeclare const tools: { x: number }",
    },
    ["rewritten"],
  ],
])("%s", (_, changed, changes) => {
  const description = "First, then a good deal more of the text, up to its very end.";
  const inputSchema = { required: ["x", "y"], properties: { x: { minimum: 3 } } };
  const shown = { name: "a.b", description, schema: inputSchema, via: "prompt", ...changed };
  const tool = { server: { key: "probe" }, name: "a.b", definition: { name: "a.b", description, inputSchema } };
  expect(judgeTreatments([{ tool, shown, differences: [] }])[0].changes.toSorted()).toEqual(changes.toSorted());
});

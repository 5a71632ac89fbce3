import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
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
    { name: "strict", differences: [`properties.${MARKUP}.pattern is lost: "^a"`] },
  ]);
  expect(results.footprint.measured.full).toMatchObject({
    tools_delivered: 4,
    tools_reachable: 3,
    last_tool_called: true,
  });
});

test("tools that get through whole pass, and one on a page never fetched is told apart", async () => {
  const args = ["--config", config, "--scenario", "own_tools"];
  const plain = ["--config", scratchFile("plain.json", { tools: tools.toSpliced(1, 1) }), "--scenario", "own_tools"];
  expect((await probe([...quirky(), ...plain])).results.own_tools.summary).toBe("Of 3 tools, none changed");
  expect((await probe([...quirky(), ...args])).results.own_tools.summary).toBe("Of 4 tools, 1 refused");
  const { results } = await probe(["--client", "sdk-v1", ...args, "--page-size", "3"]);
  expect(results.own_tools.measured.tools[3].differences).toEqual(["never fetched from the server"]);
});

test("--upstream reads a real server's tools in each era, and calls none of them", async () => {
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
  expect(events.filter((event) => event === "startup" || event === "call_tool")).toEqual(["startup", "startup"]);
});

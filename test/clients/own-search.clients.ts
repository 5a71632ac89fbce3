import { expect, test } from "bun:test";
import { catalogTools } from "../../src/catalog/source.ts";
import { BINARY } from "../support/binary.ts";
import { serversFile } from "../support/front.ts";
import { referenceServer } from "../support/real-servers.ts";
import { SEARCH } from "../support/server.ts";
import { foundBy } from "./own-search.ts";

const requests = catalogTools().map(({ shortName }) => shortName.replaceAll("_", " "));
const withoutVerbs = requests.map((request) => request.replace(/^\w+ /, ""));
const rig = (...args) => ({ rig: { command: BINARY, args: ["--mode", "dispatch", ...args] } });
const finding = (found, ...tools) => found.filter((names) => tools.every((tool) => names.includes(tool))).length;

test("Codex's search finds all our tools for the short requests, by their nouns too, and not for others", async () => {
  const found = await foundBy("codex", rig("--split-calls"), [...requests, ...withoutVerbs, "tune piano"]);
  const ours = [SEARCH, "call_tool", "call_read_tool"];
  expect(finding(found.slice(0, 108), ...ours)).toBeGreaterThanOrEqual(100);
  expect(finding(found.slice(108, 216), ...ours)).toBeGreaterThanOrEqual(70);
  expect(found.at(-1)).toEqual([]);
}, 300_000);

test("Claude Code's search finds the search tool for the short requests, and not for others", async () => {
  const found = await foundBy("claude-code", rig(), [...requests, "tune piano"]);
  expect(finding(found.slice(0, 108), SEARCH)).toBeGreaterThanOrEqual(100);
  expect(found.at(-1)).not.toContain(SEARCH);
}, 300_000);

test("behind the front, Codex finds our tools by the words of real servers", async () => {
  const file = serversFile({ memory: referenceServer("memory"), everything: referenceServer("everything") });
  const found = await foundBy("codex", rig("--upstream", file), ["knowledge graph", "observations", "tiny image"]);
  expect(finding(found, SEARCH, "call_tool")).toBe(3);
}, 300_000);

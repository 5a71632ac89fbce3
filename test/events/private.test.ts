import { afterAll, expect } from "bun:test";
import { chmodSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { agentFiles } from "../support/agent.ts";
import { BINARY, rig } from "../support/binary.ts";
import { serversFile } from "../support/front.ts";
import { needs } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

const umask = process.umask(0o022);
afterAll(() => process.umask(umask));

const REAL = serversFile({ real: { command: BINARY, args: ["mock"] } });
const modeOf = (path) => (statSync(path).mode & 0o777).toString(8);
const newPath = (name) => join(scratch(), "made", "deep", name);
const modesOf = (path) => [path, dirname(path), dirname(dirname(path))].map(modeOf).join(" ");
const [PRIVATE, ORDINARY] = ["600 700 700", "644 755 755"];

needs("modes").each([
  ["a front's log", ["--upstream", REAL, "--log-file"], PRIVATE],
  ["a passthrough's log", ["--upstream", REAL, "--passthrough", "--log-file"], PRIVATE],
  ["a recording", ["--upstream", REAL, "--record"], PRIVATE],
  ["lint's JUnit file of a real server", ["lint", "--upstream", REAL, "--junit"], PRIVATE],
  ["a mock's log", ["mock", "--log-file"], ORDINARY],
])("%s, and the folders made for it, have the modes that it needs", async (_, args, modes) => {
  const path = newPath("file.json");
  await rig([...args, path]);
  expect(modesOf(path)).toBe(modes);
});

needs("modes")("the agent's log is private", async () => {
  const path = newPath("log");
  await rig(["agent", "--log-file", path], { env: agentFiles().env });
  expect(modesOf(path)).toBe(PRIVATE);
});

needs("modes")("a snapshot is private, and so is what lint makes of it", async () => {
  const [path, sarif] = [newPath("snapshot.json"), newPath("lint.sarif")];
  await rig(["record", "--out", path, "--", BINARY, "mock"]);
  await rig(["lint", "--config", path, "--sarif", sarif]);
  expect([modesOf(path), modesOf(sarif)]).toEqual([PRIVATE, PRIVATE]);
});

needs("modes").each([
  [0o644, "600"],
  [0o640, "640"],
])("an existing log and recording of mode %d end as %s", async (before, after) => {
  const files = [scratchFile("log", ""), scratchFile("r.json", "")];
  for (const file of files) chmodSync(file, before);
  await rig(["--upstream", REAL, "--log-file", files[0], "--record", files[1]]);
  expect(files.map(modeOf)).toEqual([after, after]);
});

needs("modes")("install makes a private log, and gives one outside the state folder a limit", async () => {
  const [config, log] = [join(scratch(), "c.json"), newPath("log")];
  await rig(["install", "--client-config", config, "--upstream", REAL, "--log-file", log]);
  expect(modesOf(log)).toBe(PRIVATE);
  expect(JSON.parse(readFileSync(config, "utf8")).mcpServers["fake-mcp-full"].args.join(" ")).toContain(
    "--log-max-mb 20",
  );
});

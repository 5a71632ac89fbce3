import { describe, expect } from "bun:test";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { bundleForNode } from "../../scripts/release/node-bundle.ts";
import { BINARY, cleanEnv } from "../support/binary.ts";
import { needs } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

const node = Bun.which("node");
const bundle = scratch();
await bundleForNode(bundle);

/** Runs a command on its own streams and then writes to them. As a child's pipes they are sockets, as under vitest. */
const PARENT = scratchFile(
  "parent.cjs",
  `const { fstatSync, writeSync } = require("node:fs");
const [command, ...args] = process.argv.slice(2);
require("node:child_process").spawnSync(command, args, { stdio: ["ignore", "inherit", "inherit"] });
for (const fd of [1, 2]) writeSync(fd, fstatSync(fd).isSocket() ? "The socket is still open." : "It is no socket.");`,
);

describe.each([
  ["the Node command", [node, join(bundle, "main.js")]],
  ["the executable", [BINARY]],
])("%s", (_, command) => {
  const run = (...args) =>
    promisify(execFile)(node, [PARENT, ...command, ...args], { env: cleanEnv(), maxBuffer: 1e8 });
  const OPEN = expect.stringMatching(/The socket is still open\.$/);

  needs("shell").each(["--version", "no-such-command", "mock"])("%s leaves its parent's sockets open", async (word) => {
    expect(await run(word)).toMatchObject({ stdout: OPEN, stderr: OPEN });
  });

  needs("shell")("writes all of a long output before it exits", async () => {
    const { stdout } = await run("search", "get list create", "--tools", "5000", "--top-k", "5000", "--json");
    expect(stdout.length).toBeGreaterThan(300_000);
    expect(JSON.parse(stdout.replace("The socket is still open.", ""))).toBeObject();
  });
});

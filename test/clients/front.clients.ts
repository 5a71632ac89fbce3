import { expect, test } from "bun:test";
import { join } from "node:path";
import { runChild } from "../../src/system/process/child-process.ts";
import { BINARY } from "../support/binary.ts";
import { clientLaunch, clientsPath, scriptedModel } from "../support/clients.ts";
import { serversFile } from "../support/front.ts";
import { referenceServer } from "../support/real-servers.ts";

// Codex declares no roots.
test.each(["claude-code", "gemini", "opencode"])(
  "behind the front, server-filesystem with no folder argument gets the roots of %s",
  async (name) => {
    await using model = scriptedModel([
      { call: "call_tool", arguments: { name: "files___list_allowed_directories", arguments: {} } },
      { say: "It said: {result}" },
    ]);
    const files = { ...referenceServer("filesystem"), command: join(clientsPath(), "node") };
    const args = ["--upstream", serversFile({ files }), "--mode", "dispatch"];
    const launch = clientLaunch(name, { modelUrl: model.url, servers: { front: { command: BINARY, args } } });
    const { stdout } = await runChild(launch, { timeoutMs: 240_000 });
    expect(stdout.slice(stdout.indexOf("It said: "))).toContain(launch.cwd);
  },
  300_000,
);

import { expect, test } from "bun:test";
import { isSecretName } from "../../src/secrets/names.ts";
import { scratchFile } from "../support/scratch.ts";
import { rawServer } from "../support/server.ts";

const silent = { command: process.execPath, args: ["-e", "process.stdin.resume()"] };

test("piped requests outlast the wait for a silent server, and a prompt's secrets stay out of the log", async () => {
  const file = scratchFile("servers.json", { mcpServers: { silent } });
  await using server = rawServer(["--upstream", file, "--log-level", "debug"], {
    env: { MCP_UPSTREAM_WAIT_MS: "6500" },
  });
  const id = server.start("tools/list");
  server.start("prompts/get", { name: "p", arguments: { password: "hunter2-hunter2" } });
  await server.end();
  expect(server.lines.find((line) => line.id === id)).toMatchObject({ result: { tools: [] } });
  expect(JSON.stringify(server.events())).toContain('"password":"[redacted]"');
  expect(JSON.stringify(server.events())).not.toContain("hunter2");
});

test.each(["password_confirmation", "passwordConfirm", "password2"])("%s is a secret's name", (name) => {
  expect(isSecretName(name)).toBe(true);
});

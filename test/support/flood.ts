import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { splitLines } from "../../src/system/lines.ts";
import { poll } from "../../src/system/time.ts";
import { BINARY, cleanEnv } from "./binary.ts";
import { serversFile } from "./front.ts";
import { rawHttp } from "./http.ts";
import { scratch } from "./scratch.ts";
import { CLIENT_INFO } from "./server.ts";

/**
 * Calls flooding-server.mjs through the binary, and reads nothing until that server is kept waiting or is done.
 * `sentUnread` is how many it had sent by then, and `readAll()` gives how many arrive before the result.
 * Use it with `await using`.
 */
export async function flood({
  count,
  client = "stdio",
  server = "stdio",
  kind = "progress",
  passthrough = false,
  env = {},
  stallMs = 300,
}) {
  const own = { COUNT: String(count), KIND: kind, STALL_MS: String(stallMs), REPORT: join(scratch(), "sent") };
  const [node, script] = [Bun.which("node") ?? process.execPath, join(import.meta.dir, "flooding-server.mjs")];
  const addressOf = async (child) => /http\S+/.exec(await once(child.stdout, "data"))?.[0] ?? "";
  const remote = server === "http" ? spawn(node, [script, "http"], { env: own }) : undefined;
  const entry = remote ? { url: await addressOf(remote) } : { command: node, args: [script], env: own };
  const args = [...(passthrough ? ["--passthrough"] : []), ...(client === "http" ? ["--http", "0"] : [])];
  const rig = spawn(BINARY, ["--upstream", serversFile({ one: entry }), ...args], {
    env: cleanEnv({ MCP_UPSTREAM_WAIT_MS: "50000", ...env }),
    stdio: ["pipe", "pipe", "ignore"],
  });
  const exited = once(rig, "exit");
  const params = { name: passthrough ? "flood" : "one___flood", arguments: {}, _meta: { progressToken: 1 } };
  const url = client === "http" ? await addressOf(rig) : undefined;
  let output = rig.stdout;
  if (url)
    output = Readable.fromWeb((await (await rawHttp(url).initialize()).post("tools/call", params)).body as never);
  else {
    const send = (message) => rig.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    send({
      id: 1,
      method: "initialize",
      params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: CLIENT_INFO },
    });
    await once(rig.stdout, "data");
    rig.stdout.pause();
    send({ method: "notifications/initialized" });
    send({ id: 2, method: "tools/call", params });
  }
  output.on("error", () => {});
  const report = () => existsSync(own.REPORT) && Number(readFileSync(own.REPORT, "utf8"));

  return {
    url,
    pid: rig.pid ?? 0,
    sentUnread: await poll(report, { everyMs: 20, forMs: 120_000 }),
    readAll: () =>
      new Promise<number>((resolve, reject) => {
        let seen = 0;
        function line(text) {
          if (text.length > 50_000) seen++;
          else if (text.includes('"content":[]')) resolve(seen);
          else if (/"(result|error)"/.test(text)) reject(new Error(text));
        }
        output.on("data", splitLines(Number.POSITIVE_INFINITY, { line, tooLong() {} }).push).resume();
      }),
    async [Symbol.asyncDispose]() {
      output.destroy();
      remote?.kill();
      rig.kill();
      await exited;
    },
  };
}

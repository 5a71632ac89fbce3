/**
 * Starts llama.cpp's server, runs a command with `--model-url` added, and stops the server. It is a program of its own so
 * that both can share a network namespace.
 *
 *   bun with-server.ts SERVING_AS_JSON COMMAND…
 */
import { openSync } from "node:fs";
import { runToEnd } from "./run-to-end.ts";

export interface Serving {
  command: string[];
  env: Record<string, string>;
  log: string;
}

const HOST = "127.0.0.1";
const START_MS = 120_000;

const [json = "", ...command] = process.argv.slice(2);
const serving: Serving = JSON.parse(json);

const spare = Bun.listen({ hostname: HOST, port: 0, socket: { data() {} } });
const { port } = spare;
spare.stop(true);

const log = openSync(serving.log, "w");
const server = Bun.spawn([...serving.command, "--host", HOST, "--port", String(port)], {
  env: { ...process.env, ...serving.env },
  stdio: ["ignore", log, log],
});
// It has nothing to save, and on a gentler signal it would first finish the prompt that it is reading.
process.on("exit", () => server.kill("SIGKILL"));
const giveUp = (): never => process.exit(1);
process.on("SIGTERM", giveUp).on("SIGHUP", giveUp);

const deadline = Date.now() + START_MS;
while (!(await fetch(`http://${HOST}:${port}/health`).catch(() => undefined))?.ok) {
  if (server.exitCode !== null || server.signalCode !== null || Date.now() > deadline) {
    console.error(`llama-server did not start. See ${serving.log}.`);
    giveUp();
  }
  await Bun.sleep(100);
}

const ended = runToEnd([...command, "--model-url", `http://${HOST}:${port}/v1`]);
process.off("SIGTERM", giveUp).off("SIGHUP", giveUp);
const exitCode = await ended;
server.kill("SIGKILL");
await server.exited;
process.exit(exitCode);

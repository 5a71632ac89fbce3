/** Real clients and the scripted model, for test/clients/*.clients.ts. */
import { join } from "node:path";
import { RUNNABLE_CLIENTS } from "../../src/clients/known.ts";
import { isolated } from "../../src/clients/launch/isolation.ts";
import { playScript } from "../../src/model/script.ts";
import { answerRequest } from "../../src/model/server.ts";
import { runChild } from "../../src/system/process/child-process.ts";
import { scratch } from "./scratch.ts";

/** A folder to use as PATH. It holds the pinned clients and `node`, and nothing else. */
export function clientsPath() {
  if (!process.env.RIG_CLIENTS) throw new Error("Run this file with: bun run test:clients FILE");
  return join(process.env.RIG_CLIENTS, "bin");
}

/**
 * The scripted model, playing a list of steps or a function from request to reply. `requests` holds all that it got.
 *
 * @example
 * await using model = scriptedModel([{ call: "echo", arguments: { message: "hi" } }, { say: "It said {result}" }]);
 */
export function scriptedModel(script) {
  const respond = Array.isArray(script) ? playScript(script) : script;
  const requests = [];
  const recording = (request, signal) => {
    requests.push(request);
    return respond(request, signal);
  };
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    fetch: (http) => answerRequest(http, recording),
  });
  const close = async () => void server.stop(true);
  return { url: server.url.origin, requests, close, [Symbol.asyncDispose]: close };
}

/** `{command, args, env, cwd}` for one isolated run of claude-code, codex, gemini or opencode. It writes the client's config. */
export function clientLaunch(name, { modelUrl = "http://model.invalid", home = scratch(), ...task } = {}) {
  const client = RUNNABLE_CLIENTS.find((each) => each.name === name);
  const invocation = client.invoke({ home, modelUrl, prompt: "go", servers: {}, ...task });
  return isolated(join(clientsPath(), client.program), home, invocation);
}

/** Runs a client to its end. `args` replaces its arguments, as for `mcp list`; `env` adds to its environment. */
export function runClient(name, { args, env, ...task } = {}) {
  const launch = clientLaunch(name, task);
  return runChild({ ...launch, args: args ?? launch.args, env: { ...launch.env, ...env } }, { timeoutMs: 240_000 });
}

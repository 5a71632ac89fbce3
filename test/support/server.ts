import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client as ClientV2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { BINARY, cleanEnv, jsonLines } from "./binary.ts";
import { scratch } from "./scratch.ts";

export const SEARCH = "x_amz_bedrock_agentcore_search";
export const CLIENT_INFO = { name: "test-client", version: "1.2.3" };

/** The binary waits for real servers as long as a busy machine may need. */
const PATIENT = { MCP_UPSTREAM_WAIT_MS: "50000" };

/** A new log file, and a reader of the events in it now: all, or those of one kind. */
export function newLog() {
  const logFile = join(scratch(), "events.jsonl");
  const events = (kind) =>
    (existsSync(logFile) ? jsonLines(readFileSync(logFile, "utf8")) : []).filter(
      ({ event }) => !kind || event === kind,
    );
  return { logFile, events };
}

/** Hands each line of a stream to `onLine`. */
export async function eachLine(stream, onLine) {
  let rest = "";
  for await (const text of stream.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + text).split("\n");
    rest = lines.pop();
    lines.forEach((line) => void onLine(line));
  }
}

/** Items as they come. `next(test)` gives the first that passes and was not given before. */
export function mailbox() {
  const all = [];
  const unread = [];
  const waiting = new Set();
  return {
    all,
    put(item) {
      all.push(item);
      const waiter = [...waiting].find(({ test }) => test(item));
      if (waiting.delete(waiter)) waiter.resolve(item);
      else unread.push(item);
    },
    next(test = () => true) {
      const at = unread.findIndex(test);
      return at === -1
        ? new Promise((resolve) => waiting.add({ test, resolve }))
        : Promise.resolve(unread.splice(at, 1)[0]);
    },
  };
}

export function parseOrKeep(line) {
  try {
    return JSON.parse(line);
  } catch {
    return line;
  }
}

/** The `_meta` that every 2026-07-28 request carries. */
export function modernMeta(capabilities = {}) {
  return {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientInfo": CLIENT_INFO,
    "io.modelcontextprotocol/clientCapabilities": capabilities,
  };
}

/**
 * The binary as a stdio server, driven with raw lines. Use it with `await using`.
 * `request` gives the whole reply; `next(test)` waits for any line, parsed if it is JSON; `event(test)` for an event.
 */
export function rawServer(args = [], { env = {}, modern = false, cwd = scratch(), stderr = "pipe" } = {}) {
  const { logFile, events } = newLog();
  const child = Bun.spawn([BINARY, ...args], {
    env: cleanEnv({ MCP_LOG_FILE: logFile, ...PATIENT, ...env }),
    cwd,
    stdin: "pipe",
    stderr,
    windowsHide: true,
  });
  const out = mailbox();
  const err = mailbox();
  const outputRead = eachLine(child.stdout, (line) => out.put(parseOrKeep(line)));
  if (stderr === "pipe") eachLine(child.stderr, (line) => err.put(parseOrKeep(line)));
  const exited = outputRead.then(() => child.exited);
  let lastId = 0;

  const write = (text) => {
    child.stdin.write(text);
    return child.stdin.flush();
  };
  const send = (message) => write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const orDeath = (promise) =>
    Promise.race([promise, exited.then((code) => Promise.reject(new Error(`exited with ${code}: ${err.all.at(-1)}`)))]);
  function start(method, params) {
    const _meta = modern ? { ...modernMeta(), ...params?._meta } : params?._meta;
    send({ id: ++lastId, method, params: params || modern ? { ...params, _meta } : undefined });
    return lastId;
  }
  const reply = (id) => orDeath(out.next((line) => line.id === id && !line.method));
  const request = (method, params) => reply(start(method, params));

  return {
    child,
    exited,
    logFile,
    events,
    write,
    send,
    start,
    reply,
    request,
    lines: out.all,
    stderr: err.all,
    next: (test) => orDeath(out.next(test)),
    event: err.next,
    call: (name, args = {}) => request("tools/call", { name, arguments: args }),
    async initialize(protocolVersion = "2025-11-25", capabilities = {}) {
      if (modern) return request("server/discover");
      const answer = await request("initialize", { protocolVersion, capabilities, clientInfo: CLIENT_INFO });
      send({ method: "notifications/initialized" });
      return answer;
    },
    /** Closes its input, and gives its exit code. */
    end() {
      child.stdin.end();
      return exited;
    },
    async [Symbol.asyncDispose]() {
      child.kill();
      await child.exited;
    },
  };
}

/** Every page of a list, through anything that has `request`. */
export async function walk(server, method = "tools/list") {
  const pages = [];
  let cursor = null;
  do {
    const { result } = await server.request(method, cursor === null ? undefined : { cursor });
    pages.push(result);
    cursor = result.nextCursor;
  } while (cursor !== undefined);
  return pages;
}

/** An official client, not yet connected: `v1` uses the handshake, and `v2` opens with 2026-07-28. */
export function newClient(sdk, capabilities = {}) {
  if (sdk === "v1") return new ClientV1(CLIENT_INFO, { capabilities });
  return new ClientV2(CLIENT_INFO, { capabilities, versionNegotiation: { mode: "auto" } });
}

/** An official client connected to the binary over stdio. Use it with `await using`. */
export async function sdkServer(sdk, args = [], { env = {}, client = newClient(sdk) } = {}) {
  const { logFile, events } = newLog();
  const Stdio = sdk === "v1" ? StdioV1 : StdioV2;
  await client.connect(
    new Stdio({
      command: BINARY,
      args,
      env: cleanEnv({ MCP_LOG_FILE: logFile, ...PATIENT, ...env }),
      stderr: "ignore",
    }),
  );
  return { client, logFile, events, [Symbol.asyncDispose]: () => client.close() };
}

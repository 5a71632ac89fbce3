import { scratchFile } from "./scratch.ts";
import { rawServer, walk } from "./server.ts";

export const serversFile = (mcpServers) => scratchFile("servers.json", { mcpServers });
export const textOf = (reply) => reply.result.content[0].text;
export const dataOf = (reply) => JSON.parse(textOf(reply));
export const toolsOf = async (server) => (await walk(server)).flatMap((page) => page.tools);
export const namesOf = async (server) => (await toolsOf(server)).map((tool) => tool.name);

/**
 * The binary in front of these entries, after the handshake. Use it with `await using`.
 * `state(key, state)` waits for that `upstream` event.
 */
export async function front(entries, args = [], options = {}) {
  const file = typeof entries === "string" ? entries : serversFile(entries);
  const server = rawServer(["--upstream", file, ...args], options);
  await server.initialize();
  const state = (key, wanted) => server.event((event) => event.server === key && event.state === wanted);
  return Object.assign(server, { state });
}

/** The binary serving a recording, after the handshake. */
export async function replay(file, args = []) {
  const server = rawServer(["--config", file, ...args]);
  await server.initialize();
  return server;
}

/** Starts a call, and waits for its first progress, so that it is known to be running. */
export async function startRunning(server, name, args = {}) {
  const progressToken = crypto.randomUUID();
  const id = server.start("tools/call", { name, arguments: args, _meta: { progressToken } });
  const { params } = await server.next((line) => line.params?.progressToken === progressToken);
  return { id, progress: params };
}

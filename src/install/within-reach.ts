/** For the length of one run, we can give Claude Desktop what macOS keeps from it: we have the terminal's access. */
import { once } from "node:events";
import { constants, copyFileSync, writeFileSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { basename, join } from "node:path";
import * as z from "zod";
import { makeHome } from "../clients/launch/isolation.ts";
import type { Host } from "../clients/types.ts";
import type { StdioEntry } from "../connect/entry.ts";
import { startChild } from "../system/process/child-process.ts";
import { selfCommand } from "../system/self.ts";
import { warn } from "../system/terminal/print.ts";
import { within } from "../system/time.ts";
import { messageOf, UserError } from "../system/user-error.ts";
import { series } from "../system/words.ts";
import { protectedPathsOf } from "./protected-notes.ts";

const LONGEST_ADDRESS = 103;

/** What the client starts in the server's place. It sends a line with its variables and then passes bytes on, on Node or Bun. */
const RELAY = `const socket = require("node:net").connect({ path: process.argv[2], allowHalfOpen: true });
socket.write(JSON.stringify(process.env) + "\\n");
socket.on("error", (error) => { console.error("mcp-rig is no longer waiting: " + error.message); process.exit(1); });
socket.on("end", () => process.stdout.end(() => process.exit(0)));
process.stdin.pipe(socket);
socket.pipe(process.stdout, { end: false });
`;

/**
 * Entries that do what these do, with no path in a protected folder, until this process exits. An executable is copied.
 * A server that needs other files is started by this process, and the client gets a relay to it.
 */
export async function withinReach<Entry extends StdioEntry>(
  entries: Readonly<Record<string, Entry>>,
  client: { name: string },
  host: Host,
): Promise<{ entries: Record<string, Entry>; notes: string[] }> {
  const reachable = { ...entries };
  const notes = new Set<string>();
  for (const [name, entry] of Object.entries(entries)) {
    const paths = await protectedPathsOf(entry, client, host);
    if (paths.length === 0) continue;
    const folder = makeHome();
    const others = paths.filter(({ path }) => path !== entry.command);
    const command = others.length < paths.length ? copyInto(folder, entry.command) : entry.command;
    reachable[name] = { ...entry, command, ...(others.length > 0 && (await relayTo(entry, folder))) };
    const folders = series([...new Set(paths.map((path) => path.folder))], "and");
    const means =
      others.length > 0
        ? "the server runs from this terminal and Desktop starts a relay to it. Its log shows no signal of Desktop's"
        : "Desktop starts a copy of mcp-rig";
    notes.add(`macOS may close ${folders} to Claude Desktop's servers, so for this run ${means}.`);
  }
  return { entries: reachable, notes: [...notes] };
}

function copyInto(folder: string, program: string): string {
  const copy = join(folder, basename(program));
  copyFileSync(program, copy, constants.COPYFILE_FICLONE);
  return copy;
}

/** Listens in a private folder, and gives the arguments and variables that make our own runtime a relay to it. */
async function relayTo(entry: StdioEntry, folder: string): Promise<Pick<StdioEntry, "args" | "env">> {
  const [script, address] = [join(folder, "relay.cjs"), join(folder, "s")];
  if (Buffer.byteLength(address) > LONGEST_ADDRESS) {
    throw new UserError(`${address} is too long for a socket. Set TMPDIR to a shorter path, such as /tmp.`);
  }
  writeFileSync(script, RELAY);
  const listener = createServer({ allowHalfOpen: true }, (socket) => {
    socket.on("error", () => {}); // The client may kill the relay at any time.
    serveOver(socket, entry).catch((error: unknown) => {
      warn(messageOf(error));
      socket.destroy();
    });
  });
  await once(listener.listen(address).unref(), "listening");
  // With this variable a compiled executable acts as Bun itself.
  return {
    args: [script, address],
    env: { ...entry.env, ...(selfCommand().args.length === 0 && { BUN_BE_BUN: "1" }) },
  };
}

async function serveOver(socket: Socket, entry: StdioEntry): Promise<void> {
  const closed = new Promise((resolve) => socket.once("close", resolve));
  const { BUN_BE_BUN: _, ...env } = z.record(z.string(), z.string()).parse(JSON.parse(await firstLine(socket)));
  const child = await startChild({ ...entry, env });
  socket.pipe(child.stdin);
  child.stdout.pipe(socket);
  await Promise.race([child.exited, closed]);
  child.stdin.end();
  await within(2000, child.exited);
  await child.stop();
}

/** Leaves the socket paused, with whatever followed the line still to be read. */
function firstLine(socket: Socket): Promise<string> {
  return new Promise((resolve) => {
    let read = Buffer.alloc(0);
    socket.on("data", function take(chunk: Buffer) {
      read = Buffer.concat([read, chunk]);
      const end = read.indexOf("\n");
      if (end === -1) return;
      socket.off("data", take).pause();
      socket.unshift(read.subarray(end + 1));
      resolve(read.subarray(0, end).toString());
    });
  });
}

/**
 * Real servers need the user's variables and folder, and the client must have neither. So we start the server, and the
 * client starts only a pipe to it.
 */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { type Child, type Launch, startChild } from "../../system/process/child-process.ts";
import { selfCommand } from "../../system/self.ts";
import { within } from "../../system/time.ts";

export interface ServerOutside {
  /** What the client is to start. */
  address: { command: string; args: string[] };
  close(): Promise<void>;
}

/** Starts the server for each pipe that knows the token, which lies in the private `folder`. */
export async function serveOutside(launch: Launch, folder: string): Promise<ServerOutside> {
  const token = randomUUID();
  const sockets = new Set<Socket>();
  const children: Promise<Child | undefined>[] = [];

  async function serve(socket: Socket): Promise<Child | undefined> {
    const child = await startChild(launch).catch(() => void socket.destroy());
    if (!child) return undefined;
    socket.write("\n");
    socket.pipe(child.stdin);
    socket.on("close", () => child.stdin.end());
    child.stdout.pipe(socket);
    return child;
  }

  const listener = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => {
    sockets.add(socket.on("error", () => {}));
    socket.once("data", (said: Buffer) => {
      socket.pause();
      if (said.toString() === token) children.push(serve(socket));
      else socket.destroy();
    });
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const address = listener.address();
  const file = join(folder, "pipe");
  writeFileSync(file, `${typeof address === "object" && address?.port} ${token}`);
  const { command, args } = selfCommand();
  return {
    address: { command, args: [...args, "eval", "--be-pipe", file] },
    async close() {
      listener.close();
      for (const socket of sockets) socket.destroy();
      for (const child of await Promise.all(children)) {
        child?.stdin.end();
        // It ends its real servers itself.
        await within(5000, Promise.resolve(child?.gone));
        await child?.stop();
      }
    },
  };
}

/** The client's end: joins our stdin and stdout to the server. */
export async function runPipe(file: string): Promise<void> {
  const [port, token = ""] = readFileSync(file, "utf8").split(" ");
  const socket = connect({ host: "127.0.0.1", port: Number(port), noDelay: true, allowHalfOpen: true });
  socket.write(token);
  // The server says nothing until it is asked, so this is only the sign that it has started.
  await once(socket, "data");
  process.stdin.pipe(socket);
  socket.pipe(process.stdout, { end: false });
  await once(socket, "end").catch(() => {});
}

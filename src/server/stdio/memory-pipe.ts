import { stringifyJson } from "../../system/exact-number.ts";
import { parseJson, withBigInts, withoutBigInts } from "../../system/json.ts";
import type { Pipe } from "./pipe.ts";

/** The client's end of a connection in memory. It fits the `Transport` of both official SDK lines, and of frameworks. */
export interface MockTransport {
  start(): Promise<void>;
  send(message: object): Promise<void>;
  close(): Promise<void>;
  onclose?(): void;
  onerror?(error: Error): void;
  onmessage?(message: unknown): void;
}

export interface MemoryPipe {
  server: Pipe;
  client: MockTransport;
}

/**
 * A pipe whose other end is a client transport. Messages cross as text, so that faults and limits act as over stdio
 * and neither side holds the other's objects. `onClose` runs once, when the client's end closes.
 */
export function memoryPipe(onClose: () => void): MemoryPipe {
  let deliver: ((chunk: Buffer) => void) | undefined;
  const early: Buffer[] = [];
  let closed = false;

  function receive(line: string): void {
    if (closed) return;
    let message: unknown;
    try {
      message = withBigInts(parseJson(line));
    } catch (error) {
      client.onerror?.(
        new Error(`The server sent a line that is not JSON: ${line.trim().slice(0, 200)}`, { cause: error }),
      );
      return;
    }
    client.onmessage?.(message);
  }

  const client: MockTransport = {
    async start() {},
    async send(message) {
      if (closed) throw new Error("The connection to the mock is closed.");
      const chunk = Buffer.from(`${stringifyJson(withoutBigInts(message))}\n`);
      if (deliver) deliver(chunk);
      else early.push(chunk);
    },
    async close() {
      if (closed) return;
      closed = true;
      onClose();
      client.onclose?.();
    },
  };

  const server: Pipe = {
    read(onData) {
      deliver = onData;
      for (const chunk of early.splice(0)) onData(chunk);
    },
    pause() {},
    resume() {},
    write(text, done) {
      // A turn apart, as over a real pipe: an SDK client loses progress that arrives in the same turn as its result.
      setImmediate(() => {
        receive(text);
        done();
      });
    },
    async writeStderr() {},
  };
  return { server, client };
}

import { rmSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { BINARY, compile, NATIVE_FLAGS } from "../scripts/compile.ts";
import { table } from "../src/system/terminal/table.ts";
import { HANDSHAKE } from "./support/line-client.ts";
import { median, memoryOf, rounded, temporaryFolder, timed } from "./support/measure.ts";

const CLIENTS = 200;
const CALLS = 100_000;
const PARTS = 4;
const ROUNDS = 3;

interface Measured {
  rate: number;
  errors: number;
  memory: number[];
}

/** 200 clients with a session each, calling at once on loopback, beside aimock's MCP mock on Node and an empty SDK server. */
export async function run(): Promise<void> {
  using folder = temporaryFolder();
  const log = join(folder.path, "events.jsonl");
  const theirs: Measured[] = [];
  const ours: Measured[] = [];
  const bare: Measured[] = [];
  const empty = join(folder.path, "empty");
  compile({ entry: "bench/support/empty-http-server.ts", outfile: empty, flags: NATIVE_FLAGS });
  let lost = 0;
  for (let round = 0; round < ROUNDS; round++) {
    theirs.push(await measure([Bun.which("node") ?? "node", join(import.meta.dir, "support/aimock-server.mjs")]));
    bare.push(await measure([empty]));
    ours.push(await measure([BINARY, "mock", "--http", "0", "--log-file", log]));
    lost += 2 * CALLS - ((await Bun.file(log).text()).match(/^\{"event":"(call_tool|tool_result)"/gm)?.length ?? 0);
    rmSync(log);
  }
  const rateOf = (runs: Measured[]): number => median(runs.map(({ rate }) => rate));
  const row = (name: string, runs: Measured[]): (string | number)[] => [
    name,
    rounded(rateOf(runs)),
    rounded(rateOf(runs) / rateOf(theirs), 2),
    runs.reduce((sum, { errors }) => sum + errors, 0),
    (runs.at(-1)?.memory ?? []).map((mb) => rounded(mb)).join(", "),
  ];
  console.log(
    table(
      ["Server", "Calls a second", "Ratio", "Errors", "MB after each quarter"],
      [row("aimock", theirs), row("empty SDK server", bare), row("mcp-rig mock", ours)],
    ),
  );
  console.log(
    `\nMedians of ${ROUNDS} interleaved runs of ${CALLS} calls from ${CLIENTS} clients. Events lost from our log: ${lost}.`,
  );
}

async function measure(command: string[]): Promise<Measured> {
  await using server = Bun.spawn(command, { env: {}, stderr: "ignore" });
  const { value } = await server.stdout.getReader().read();
  const url = new URL(/http:\S+/.exec(new TextDecoder().decode(value))?.[0] ?? "");
  const clients = await Promise.all(Array.from({ length: CLIENTS }, () => openClient(url)));
  const memory: number[] = [];
  let errors = 0;
  let ms = 0;
  for (let part = 0; part < PARTS; part++) {
    const work = async ({ call }: Client): Promise<void> => {
      for (let n = 0; n < CALLS / CLIENTS / PARTS; n++) if (!(await call())) errors++;
    };
    ms += await timed(() => Promise.all(clients.map(work)));
    memory.push(memoryOf(server.pid, "now"));
  }
  for (const client of clients) client.close();
  return { rate: (CALLS / ms) * 1000, errors, memory };
}

interface Client {
  /** Whether the call came back with its own id and its own text. */
  call(): Promise<boolean>;
  close(): void;
}

/** A bare socket. With `fetch`, the load would take more of the machine than the servers do. */
async function openClient({ hostname, port, host, pathname }: URL): Promise<Client> {
  const socket = connect({ host: hostname, port: Number(port), noDelay: true }).setEncoding("latin1");
  let headers = `Host: ${host}\r\nContent-Type: application/json\r\nAccept: application/json, text/event-stream\r\n`;
  let received = "";
  let waiting = Promise.withResolvers<string>();
  let id = 0;
  socket.on("error", (error) => waiting.reject(error));
  socket.on("data", (text: string) => {
    received += text;
    const length = /content-length: (\d+)/i.exec(received)?.[1];
    if (
      length ? received.length >= received.indexOf("\r\n\r\n") + 4 + Number(length) : received.endsWith("\r\n0\r\n\r\n")
    )
      waiting.resolve(received);
  });
  function post(message: object): Promise<string> {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    received = "";
    waiting = Promise.withResolvers();
    socket.write(`POST ${pathname} HTTP/1.1\r\n${headers}Content-Length: ${body.length}\r\n\r\n${body}`);
    return waiting.promise;
  }

  const opened = await post({ id, method: "initialize", params: HANDSHAKE });
  headers += `Mcp-Session-Id: ${/mcp-session-id: (\S+)/i.exec(opened)?.[1]}\r\n`;
  await post({ method: "notifications/initialized" });
  return {
    async call() {
      const response = await post({
        id: ++id,
        method: "tools/call",
        params: { name: "echo", arguments: { message: `hello ${id}` } },
      });
      return response.startsWith("HTTP/1.1 200") && response.includes(`"id":${id}`) && response.includes(`hello ${id}`);
    },
    close: () => void socket.destroy(),
  };
}

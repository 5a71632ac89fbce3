import type { ServerEntry } from "../../connect/entry.ts";
import { ConnectError, errorInHttpBody, explainFailure } from "../../connect/errors.ts";
import { idKey, isReply, isRpcErrorObject, type RpcMessage, withoutNullTwin } from "../../connect/message.ts";
import { openTransport } from "../../connect/open-transport.ts";
import type { EventLog } from "../../events/writer.ts";
import { hideSecrets } from "../../secrets/command.ts";
import { isObject } from "../../system/json.ts";
import { clip } from "../../system/words.ts";
import { INTERNAL_ERROR } from "../../toolset/errors.ts";
import { PROTOCOLS } from "../../toolset/protocols.ts";
import type { Toolset } from "../../toolset/types.ts";
import { openTrafficLog } from "../logging/traffic-log.ts";
import { type Exchange, type Frame, toFrame } from "../rpc/exchange.ts";
import { openLink, type Responder } from "../rpc/link.ts";
import type { Serving } from "../service.ts";
import { openLines } from "../stdio/lines.ts";
import type { Pipe } from "../stdio/pipe.ts";
import { overHttp } from "./over-http.ts";
import { inOrder, ownRequests, type Tap } from "./tap.ts";

export interface RelayOptions {
  key: string;
  entry: ServerEntry;
  log: EventLog;
  searchTool: string;
  redact: Toolset["redact"];
  tap?: Tap;
}

/** A request that the server has yet to answer, and what ends it. */
interface Waiting {
  exchange: Exchange;
  respond(frames: readonly Frame[]): void;
}

/** The reason that a relay ends with when it is the real server that went away. */
export const UPSTREAM_ENDED = "the upstream server ended";

const LIST_CHANGED = new Map(
  (["tools", "resources", "prompts"] as const).map((list) => [`notifications/${list}/list_changed`, list]),
);

/**
 * Carries messages between one client on a pipe and one real server, as the text that they were, and logs them. No SDK
 * stands between the two, so they agree on the revision and capabilities themselves.
 * Throws `ConnectError` if the server cannot start.
 */
export async function relay(pipe: Pipe, { key, entry, log, searchTool, redact, tap }: RelayOptions): Promise<Serving> {
  const { emit, debug } = log;
  const lines = openLines(pipe, log);
  const traffic = openTrafficLog({ emit, debug, protocols: PROTOCOLS, searchTool, served: { toolset: { redact } } });
  const complain = (reason: string): void => emit("protocol_error", { reason: clip(hideSecrets(reason), 1000) });
  const raw = await openTransport(entry, {
    backlog: lines.channel.backlog,
    onStrayLine: (line) => complain(`The upstream server wrote a line that is not JSON-RPC: ${line}`),
  });
  const onNewSession = (): void => {
    isReady = false;
    const reason = "The server no longer knows our session.";
    emit("upstream", { server: key, state: "exited", reason, retry_in_ms: 0 });
  };
  const server = "url" in entry ? overHttp(raw, onNewSession) : raw;
  /** Oldest first, where a client repeated an id. */
  const waiting = new Map<unknown, Waiting[]>();
  const own = ownRequests((request) => server.send(request));
  const toClient = inOrder();
  const sending = new Set<Promise<void>>();
  let isReady = false;
  let isClosing = false;

  function takeWaiting(id: unknown, which?: Waiting): Waiting | undefined {
    const sameId = waiting.get(idKey(id)) ?? [];
    const at = which ? sameId.indexOf(which) : 0;
    const [taken] = at === -1 ? [] : sameId.splice(at, 1);
    if (sameId.length === 0) waiting.delete(idKey(id));
    return taken;
  }

  /** Stdio has no statuses: a refusal reaches the client as the JSON-RPC error in its body, or else as one of ours. */
  function toServer(
    message: RpcMessage,
    text?: string,
    onFailure?: (error: { code: number; message: string }) => void,
  ): void {
    const method = "method" in message ? message.method : "a reply";
    const sent = server
      .send(message, { text })
      .catch((error: unknown) => {
        if (isClosing) return;
        const { reason, status, kind } = explainFailure(error, method, "", raw.endedBecause);
        const inBody = errorInHttpBody(error);
        // Refusing discovery is how an older server says that it wants the handshake.
        const isDeclined = method === "server/discover" && status !== undefined;
        // A server that took the request and left it unanswered is still up.
        const isDown = !isReady || kind !== "refused" || status !== undefined;
        if (!inBody && !isDeclined && isDown && !raw.endedBecause)
          emit("upstream", { server: key, state: "failed", reason });
        onFailure?.(inBody ?? { code: INTERNAL_ERROR, message: reason });
      })
      .finally(() => sending.delete(sent));
    sending.add(sent);
  }

  const responder: Responder = {
    handle(exchange, respond) {
      const { request, text, onCancel } = exchange;
      const { id } = request;
      const open = { exchange, respond };
      waiting.set(idKey(id), [...(waiting.get(idKey(id)) ?? []), open]);
      onCancel.push(() => takeWaiting(id, open));
      toServer(request, text, (error) => takeWaiting(id, open)?.respond([toFrame({ jsonrpc: "2.0", id, error })]));
    },
    hear: toServer,
    async close() {
      isClosing = true;
    },
  };

  server.onmessage = (message, text) => {
    if (own.take(message)) return;
    const isSound = isWellFormed(message);
    if (!isSound) complain("The upstream server sent a message with no method, result or error. It was passed on.");
    else if (!isReady && "result" in message) {
      isReady = true;
      emit("upstream", { server: key, state: "ready", server_pid: raw.pid });
    }
    const list = "method" in message && LIST_CHANGED.get(message.method);
    if (list) {
      emit("list_changed", { list, reason: `${key} changed its listing` });
      tap?.listChanged(list);
    }
    // Over HTTP a message may span lines. In JSON a line end is never inside a string.
    const line = text.replace(/[\r\n]+/g, " ");
    const open = isReply(message) ? takeWaiting(message.id) : undefined;
    const reply = withoutNullTwin(message);
    const heard = open && isSound && isReply(reply) ? tap?.answered(open.exchange.request, reply, own.ask) : undefined;
    toClient.add(() => {
      if (open && !open.exchange.isCancelled) return open.respond([{ ...(isSound && toFrame(reply)), text: line }]);
      if (isSound) traffic.trace("out", message);
      lines.channel.write(line);
    }, heard);
  };

  const serverEnded = new Promise<string>((resolve) => {
    raw.onclose = async () => {
      if (isClosing) return;
      await Promise.all([...sending, toClient.done()]);
      const { message } = new ConnectError("ended", `The server ${raw.endedBecause}.`, raw.stderrTail());
      emit("upstream", { server: key, state: "exited", reason: message, server_pid: raw.pid });
      resolve(UPSTREAM_ENDED);
    };
  });
  await raw.start().catch(async (error: unknown) => {
    isClosing = true;
    await raw.close();
    throw explainFailure(error, "the connection", "");
  });
  const link = openLink({ log: traffic, responder });
  lines.start(link);

  return {
    ended: Promise.race([serverEnded, lines.ended.then((reason) => (raw.endedBecause ? serverEnded : reason))]),
    async close() {
      if (tap) await toClient.done();
      const abandoned = lines.unanswered();
      await link.close();
      lines.close();
      await raw.close();
      return abandoned;
    },
  };
}

/** Enough for the log to read it. Anything finer is the client's to judge. */
function isWellFormed(message: RpcMessage): boolean {
  if ("method" in message) return typeof message.method === "string";
  const reply = withoutNullTwin(message);
  return "error" in reply ? isRpcErrorObject(reply.error) : "result" in reply && isObject(reply.result);
}

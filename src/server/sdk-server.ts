import { Server, type ServerCapabilities } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/server/validators/cf-worker";
import { claimedProtocol, isRequest, type RpcMessage } from "../connect/message.ts";
import { isEqual } from "../match/match.ts";
import { VERSION } from "../system/self.ts";
import type { Carrier, Peer } from "../toolset/carrier.ts";
import { handshakeProtocols, MODERN_PROTOCOL } from "../toolset/protocols.ts";
import type { Change, Toolset } from "../toolset/types.ts";
import { clientHasGone, stateCodec } from "./call-context.ts";
import { subscribeOnListen } from "./carry/listen.ts";
import { type Outlet, openOutbox } from "./carry/outbox.ts";
import { peerIn } from "./carry/peer.ts";
import { addHandlers, isModern } from "./handlers.ts";
import type { TrafficLog } from "./logging/traffic-log.ts";
import type { Responder } from "./rpc/link.ts";
import { exchangeTransport } from "./sdk-transport.ts";
import type { ClientState } from "./service.ts";

/** The SDK's server, answering one client from its toolset. */
export interface SdkResponder extends Responder {
  /** Sends the notification for a change, and says whether it reached the client. */
  announce(change: Change): Promise<boolean>;
  /** For a real server's messages that belong to no request, if this client can be reached that way. */
  carrier(): Carrier | undefined;
  /** The client has opened its stream. */
  streamOpened(): void;
}

export interface SdkResponderOptions {
  log: TrafficLog;
  /** The revisions that this connection may open with. */
  protocols: readonly string[];
  /** The channel for messages that belong to no request, while the client has one open. */
  stream?(): Outlet | undefined;
  /** It belongs to no session. */
  isStateless?: boolean;
}

const jsonSchemaValidator = new CfWorkerJsonSchemaValidator();

export function sdkResponder(client: ClientState, options: SdkResponderOptions): SdkResponder {
  const { log, protocols, stream = () => undefined, isStateless = false } = options;
  const { service } = client;
  const transport = exchangeTransport(log, stream, (first) => {
    // What the real servers offer and instruct is part of the opening, and they must first hear who the client is.
    if (!peer) meet(first);
    if (!met) connection = connect(first);
    void met?.then(() => {
      if (!isClosed) connection = connect(first);
    });
  });
  /** Where the client has no stream, the response to any of its requests will do. */
  const anyOutlet = (): Outlet | undefined =>
    stream() ?? transport.exchanges().find(({ channel }) => channel.write)?.channel;
  const outbox = openOutbox(log, anyOutlet);
  const standing = outbox.carrier();
  /** The changes that wait for the client to catch up. One that happens again meanwhile is told once. */
  const postponed = new Set<string>();
  let peer: Peer | undefined;
  let met: Promise<void> | undefined;
  let isClosed = false;
  let server: Server | undefined;
  let connection: { close(): Promise<void> } | undefined;

  function meet(message: RpcMessage): void {
    const { front } = client.toolset;
    if (!front) return;
    const before = peer;
    peer = peerIn(message, isStateless);
    if (!isEqual(peer, before)) met = front.meet(peer);
  }

  function createServer(): Server {
    server = new Server(
      { name: service.name, version: service.source.version ?? VERSION },
      {
        capabilities: capabilitiesFor(client.toolset, isStateless && !peer?.isModern),
        instructions: client.toolset.instructions?.() ?? service.source.instructions,
        supportedProtocolVersions: [...service.handshakeProtocols],
        jsonSchemaValidator,
        requestState: { verify: (state, context) => stateCodec(service).verify(state, context) },
      },
    );
    addHandlers(server, client, transport.exchange, log.emit, outbox);
    return server;
  }

  /**
   * The first message picks the era. Despite its name, `serveStdio` serves 2026-07-28 on any transport, and falls back
   * to the handshake. But it always offers 2026-07-28, so a connection that cannot use that gets a bare server.
   * https://modelcontextprotocol.io/specification/2026-07-28/basic/versioning
   */
  function connect(first: RpcMessage): { close(): Promise<void> } {
    const offersHandshake = handshakeProtocols(protocols).length > 0;
    const opensHandshake = offersHandshake && isRequest(first) && first.params?._meta === undefined;
    if (!opensHandshake && protocols.includes(MODERN_PROTOCOL)) {
      return serveStdio(createServer, { transport, legacy: offersHandshake ? "serve" : "reject" });
    }
    const bare = createServer();
    void bare.connect(transport);
    return bare;
  }

  async function announce(change: Change): Promise<boolean> {
    const behind = client.toolset.front && anyOutlet()?.backlog?.();
    if (behind) {
      const key = "list" in change ? change.list : ` ${change.resourceUpdated}`;
      if (postponed.has(key)) return true;
      postponed.add(key);
      await behind;
      postponed.delete(key);
    }
    const before = transport.sentCount();
    // On 2026-07-28 the SDK passes a change only to the subscriptions that want it.
    if ("list" in change) {
      await server?.notification({ method: `notifications/${change.list}/list_changed` }).catch(clientHasGone);
    } else if (server && (isModern(server) || client.subscriptions.has(change.resourceUpdated))) {
      await server.sendResourceUpdated({ uri: change.resourceUpdated }).catch(clientHasGone);
    }
    return transport.sentCount() > before;
  }

  const serve = subscribeOnListen(() => client.toolset.front)(transport.handle);
  return {
    handle(exchange, respond) {
      if (!client.toolset.front) return transport.handle(exchange, respond);
      const { request } = exchange;
      // A client may fall back to the handshake, and on 2026-07-28 each request says anew what it can do.
      if (request.method === "initialize" || claimedProtocol(request)) meet(request);
      serve(exchange, respond);
      outbox.hear(request);
    },
    hear(message) {
      if (!outbox.hear(message)) transport.hear(message);
    },
    announce,
    carrier: () => (peer?.isModern || isStateless ? undefined : standing),
    streamOpened: outbox.flush,
    close() {
      isClosed = true;
      outbox.close();
      return (connection ?? transport).close();
    },
  };
}

/** `isUnreachable` says that nothing can be sent to the client between its requests. */
function capabilitiesFor({ resources, prompts, complete, front }: Toolset, isUnreachable: boolean): ServerCapabilities {
  const offers = front?.offers();
  const subscribe = !offers || (offers.subscribe && !isUnreachable);
  return {
    tools: { listChanged: true },
    logging: {},
    ...(resources &&
      offers?.resources !== false && { resources: { ...(subscribe && { subscribe }), listChanged: true } }),
    ...(prompts && offers?.prompts !== false && { prompts: { listChanged: true } }),
    ...(complete && offers?.completions !== false && { completions: {} }),
  };
}

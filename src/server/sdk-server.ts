import { Server, type ServerCapabilities } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { CfWorkerJsonSchemaValidator } from "@modelcontextprotocol/server/validators/cf-worker";
import { isRequest, type RpcMessage } from "../connect/message.ts";
import { VERSION } from "../system/self.ts";
import { handshakeProtocols, MODERN_PROTOCOL } from "../toolset/protocols.ts";
import type { Change, Toolset } from "../toolset/types.ts";
import { clientHasGone, stateCodec } from "./call-context.ts";
import { addHandlers, isModern } from "./handlers.ts";
import type { TrafficLog } from "./logging/traffic-log.ts";
import type { Channel } from "./rpc/exchange.ts";
import type { Responder } from "./rpc/link.ts";
import { exchangeTransport } from "./sdk-transport.ts";
import type { ClientState } from "./service.ts";

/** The SDK's server, answering one client from its toolset. */
export interface SdkResponder extends Responder {
  /** Sends the notification for a change, and says whether it reached the client. */
  announce(change: Change): Promise<boolean>;
}

export interface SdkResponderOptions {
  log: TrafficLog;
  /** The revisions that this connection may open with. */
  protocols: readonly string[];
  /** The channel for messages that belong to no request, while the client has one open. */
  stream?(): Pick<Channel, "write"> | undefined;
}

const jsonSchemaValidator = new CfWorkerJsonSchemaValidator();

export function sdkResponder(client: ClientState, options: SdkResponderOptions): SdkResponder {
  const { log, protocols, stream = () => undefined } = options;
  const { service } = client;
  const transport = exchangeTransport(log, stream, (first) => {
    connection = connect(first);
  });
  let server: Server | undefined;
  let connection: { close(): Promise<void> } | undefined;

  function createServer(): Server {
    server = new Server(
      { name: service.name, version: service.source.version ?? VERSION },
      {
        capabilities: capabilitiesFor(client.toolset),
        instructions: client.toolset.instructions?.() ?? service.source.instructions,
        supportedProtocolVersions: [...service.handshakeProtocols],
        jsonSchemaValidator,
        requestState: { verify: (state, context) => stateCodec(service).verify(state, context) },
      },
    );
    addHandlers(server, client, transport.exchange, log.emit);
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

  return {
    handle: transport.handle,
    hear: transport.hear,
    async announce(change) {
      const before = transport.sentCount();
      // On 2026-07-28 the SDK passes a change only to the subscriptions that want it.
      if ("list" in change) {
        await server?.notification({ method: `notifications/${change.list}/list_changed` }).catch(clientHasGone);
      } else if (server && (isModern(server) || client.subscriptions.has(change.resourceUpdated))) {
        await server.sendResourceUpdated({ uri: change.resourceUpdated }).catch(clientHasGone);
      }
      return transport.sentCount() > before;
    },
    close: () => (connection ?? transport).close(),
  };
}

function capabilitiesFor({ resources, prompts, complete }: Toolset): ServerCapabilities {
  return {
    tools: { listChanged: true },
    logging: {},
    ...(resources && { resources: { subscribe: true, listChanged: true } }),
    ...(prompts && { prompts: { listChanged: true } }),
    ...(complete && { completions: {} }),
  };
}

import { RESOURCE_METADATA, SERVER_METADATA } from "../../toolset/fault.ts";
import { withSignInFaults } from "../faults/sign-in.ts";
import { readBody } from "../http/body.ts";
import type { AuthOptions, HttpOptions } from "../http/options.ts";
import { Refusal } from "../rpc/envelope.ts";
import type { Service } from "../service.ts";
import { authorizationServer, MOST_BODY_BYTES } from "./authorization-server.ts";
import { bearerTokenOf, sameSecret } from "./secrets.ts";
import { openTickets } from "./tickets.ts";

export interface Gate {
  /** Who a request's token says it is from, or the 401 or 403 that turns it away. */
  admit(request: Request): Promise<string | Response>;
  /** Refuses a request's token from now on, as one that has expired, and gives the 401. */
  expire(request: Request): Response;
  /** Answers the metadata and sign-in routes, and gives `undefined` for any other. */
  serve(path: string, request: Request): Promise<Response | undefined>;
}

const OAUTH_ROUTES = [`GET ${SERVER_METADATA}`, "GET /authorize", "POST /token", "POST /register"];

const DENIALS = {
  missing: { status: 401, error: "invalid_token", reason: "Missing Bearer token" },
  forged: { status: 401, error: "invalid_token", reason: "Invalid Bearer token" },
  expired: { status: 401, error: "invalid_token", reason: "The token has expired" },
  scope: { status: 403, error: "insufficient_scope", reason: "The token has too few scopes" },
};

/** Stands before the MCP routes. With `agentcore`, its refusals have the shapes seen on that gateway. */
export function openGate(options: AuthOptions, host: HttpOptions, service: Service): Gate {
  const { agentcore } = host;
  const { emit } = service.log;
  const { kind, token: fixedToken, scopes } = options;
  const tickets = openTickets(options.signingKey);
  const signIn = kind === "oauth" ? authorizationServer(options, tickets, emit) : undefined;
  /** The tokens that a fault has expired, with when they would have anyway. */
  const expired = new Map<string | undefined, number>();

  function deny(request: Request, why: keyof typeof DENIALS): Response {
    const { status, error, reason } = DENIALS[why];
    emit("auth", { step: "request", ok: false, reason });
    const endpoint = new URL(request.url).pathname.startsWith("/mcp") ? "/mcp" : "/sse";
    // RFC 6750 gives no error code to a request that did not try; the gateway gives one whenever it has scopes.
    const named = agentcore ? scopes.length > 0 : why !== "missing";
    const challenge = [
      ...(named ? [`error="${error}"`] : []),
      ...(scopes.length > 0 ? [`scope="${scopes.join(" ")}"`] : []),
      `resource_metadata="${originOf(request)}${RESOURCE_METADATA}${agentcore ? "" : endpoint}"`,
    ];
    const body = agentcore
      ? new Refusal(-32001, why === "expired" ? DENIALS.forged.reason : reason, 0)
      : { error, error_description: reason };
    return Response.json(body, { status, headers: { "www-authenticate": `Bearer ${challenge.join(", ")}` } });
  }

  return {
    async admit(request) {
      const token = bearerTokenOf(request);
      if (token === undefined) return deny(request, "missing");
      if (fixedToken !== undefined && sameSecret(token, fixedToken)) return "bearer";
      if (expired.has(token)) return deny(request, "expired");
      const access = signIn ? await tickets.read("access", token) : "forged";
      if (typeof access === "string") return deny(request, access);
      const granted = access.scope.split(" ");
      return scopes.every((scope) => granted.includes(scope)) ? access.client_id : deny(request, "scope");
    },

    expire(request) {
      for (const [old, until] of expired) if (until < Date.now()) expired.delete(old);
      expired.set(bearerTokenOf(request), Date.now() + 1000 * (options.tokenTtlS + 1));
      return deny(request, "expired");
    },

    async serve(path, request) {
      const origin = originOf(request);
      const endpoint = path.startsWith(RESOURCE_METADATA) ? path.slice(RESOURCE_METADATA.length) : undefined;
      if (endpoint !== undefined && (agentcore ? [""] : ["", "/mcp", "/sse"]).includes(endpoint)) {
        const metadata = {
          resource: origin + (endpoint || "/mcp"),
          authorization_servers: signIn && [origin],
          scopes_supported: scopes.length > 0 ? scopes : undefined,
        };
        return withSignInFaults(service, host, { route: RESOURCE_METADATA, request }, async () =>
          Response.json(metadata),
        );
      }
      if (!signIn || !OAUTH_ROUTES.includes(`${request.method} ${path}`)) return undefined;
      const body = request.method === "POST" ? await readBody(request, MOST_BODY_BYTES) : "";
      const asked = { route: path, request, body };
      return withSignInFaults(service, host, asked, (refusal) => signIn({ ...asked, origin, refusal }));
    },
  };
}

/** Our address as the client knows it. Its `Host` has passed the guard; a load balancer may have ended its TLS. */
function originOf(request: Request): string {
  const scheme = request.headers.get("x-forwarded-proto") === "https" ? "https" : "http";
  return `${scheme}://${new URL(request.url).host}`;
}

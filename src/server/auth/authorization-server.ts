import type { Emit } from "../../events/schema.ts";
import { GRANTS } from "../../toolset/fault.ts";
import type { AuthOptions } from "../http/options.ts";
import { parseInbound } from "../rpc/envelope.ts";
import { authenticate, findClient, type OAuthClient, OAuthRefusal, register } from "./clients.ts";
import { sha256 } from "./secrets.ts";
import type { Tickets } from "./tickets.ts";

const CODE_TTL_S = 60;
const REFRESH_TTL_S = 30 * 86_400;
export const MOST_BODY_BYTES = 65_536;
const NO_STORE = { "cache-control": "no-store" };

/** A request for one of the authorization server's routes. */
interface SignInRequest {
  route: string;
  request: Request;
  origin: string;
  /** `undefined` when it is over the limit. */
  body: string | undefined;
  /** The answer that a fault has ordered. */
  refusal?: OAuthRefusal;
}

export type AuthorizationServer = (asked: SignInRequest) => Promise<Response>;

/** An OAuth 2.1 server that approves every well-formed request at once, so that a client can sign in unattended. */
export function authorizationServer(
  { scopes, tokenTtlS }: AuthOptions,
  tickets: Tickets,
  emit: Emit,
): AuthorizationServer {
  /** Codes already exchanged, with when they can be forgotten. */
  const spent = new Map<string, number>();

  async function authorize({ request, origin, refusal }: SignInRequest): Promise<Response> {
    const query = new URL(request.url).searchParams;
    const client = await findClient(tickets, query.get("client_id"));
    const redirectUri = query.get("redirect_uri") ?? "";
    if (!client.accepts(redirectUri))
      throw new OAuthRefusal("invalid_request", "redirect_uri is not one that the client registered.");
    const back = new URL(redirectUri);
    const challenge = query.get("code_challenge");
    try {
      if (refusal) throw refusal;
      if (query.get("response_type") !== "code")
        throw new OAuthRefusal("unsupported_response_type", "Use response_type=code.");
      if (!challenge || query.get("code_challenge_method") !== "S256")
        throw new OAuthRefusal("invalid_request", "PKCE with S256 is required.");
      checkResource(query, origin);
      const claims = {
        client_id: client.label,
        scope: query.get("scope") ?? scopes.join(" "),
        redirect_uri: redirectUri,
        challenge,
      };
      back.searchParams.set("code", await tickets.sign("code", claims, CODE_TTL_S));
      emit("auth", { step: "authorize", ok: true, client_id: client.label });
    } catch (error) {
      if (!(error instanceof OAuthRefusal)) throw error;
      back.searchParams.set("error", error.code);
      back.searchParams.set("error_description", error.message);
      emit("auth", { step: "authorize", ok: false, client_id: client.label, reason: error.message });
    }
    const state = query.get("state");
    if (state !== null) back.searchParams.set("state", state);
    back.searchParams.set("iss", origin);
    return new Response(null, { status: 302, headers: { location: back.href, ...NO_STORE } });
  }

  async function redeemCode(client: OAuthClient, form: URLSearchParams): Promise<string> {
    const ticket = form.get("code") ?? "";
    const code = await tickets.read("code", ticket);
    for (const [old, until] of spent) if (until < Date.now()) spent.delete(old);
    if (typeof code === "string" || spent.has(ticket) || code.client_id !== client.label) {
      throw new OAuthRefusal("invalid_grant", "The code is unknown, expired, used or another client's.");
    }
    spent.set(ticket, Date.now() + 2000 * CODE_TTL_S);
    if ((form.get("redirect_uri") ?? code.redirect_uri) !== code.redirect_uri) {
      throw new OAuthRefusal("invalid_grant", "redirect_uri is not the one that the code was sent to.");
    }
    if (sha256(form.get("code_verifier") ?? "").toString("base64url") !== code.challenge) {
      throw new OAuthRefusal("invalid_grant", "code_verifier does not match code_challenge.");
    }
    return code.scope;
  }

  async function redeemRefresh(client: OAuthClient, form: URLSearchParams): Promise<string> {
    const refresh = await tickets.read("refresh", form.get("refresh_token") ?? "");
    if (typeof refresh === "string" || refresh.client_id !== client.label) {
      throw new OAuthRefusal("invalid_grant", "The refresh token is unknown, expired or another client's.");
    }
    const scope = form.get("scope") ?? refresh.scope;
    if (scope.split(" ").every((one) => refresh.scope.split(" ").includes(one))) return scope;
    throw new OAuthRefusal("invalid_scope", "A refresh cannot widen the scope. Sign in again.");
  }

  async function grantedScope(client: OAuthClient, form: URLSearchParams): Promise<string> {
    const grant = form.get("grant_type");
    if (grant === "authorization_code") return redeemCode(client, form);
    if (grant === "refresh_token") return redeemRefresh(client, form);
    if (grant !== "client_credentials") throw new OAuthRefusal("unsupported_grant_type", `Use ${GRANTS.join(", ")}.`);
    if (client.secret === undefined)
      throw new OAuthRefusal("unauthorized_client", "client_credentials needs a client with a secret.");
    return form.get("scope") ?? scopes.join(" ");
  }

  async function token({ request, origin, body }: SignInRequest): Promise<Response> {
    const form = new URLSearchParams(withinLimit(body));
    const client = await authenticate(tickets, request, form);
    checkResource(form, origin);
    const claims = { client_id: client.label, scope: await grantedScope(client, form) };
    const grant = String(form.get("grant_type"));
    emit("auth", { step: grant, ok: true, client_id: client.label });
    const tokens = {
      access_token: await tickets.sign("access", claims, tokenTtlS),
      token_type: "Bearer",
      expires_in: tokenTtlS,
      scope: claims.scope || undefined,
      refresh_token: grant === "client_credentials" ? undefined : await tickets.sign("refresh", claims, REFRESH_TTL_S),
    };
    return Response.json(tokens, { headers: NO_STORE });
  }

  async function registration({ body }: SignInRequest): Promise<Response> {
    const client = await register(tickets, parseInbound(withinLimit(body)));
    emit("auth", { step: "register", ok: true, client_id: (await findClient(tickets, client.client_id)).label });
    return Response.json(client, { status: 201, headers: NO_STORE });
  }

  return async (asked) => {
    const { route, origin, refusal } = asked;
    try {
      // Its refusals go back by redirect, once the address has been checked.
      if (route === "/authorize") return await authorize(asked);
      if (refusal) throw refusal;
      if (route === "/token") return await token(asked);
      if (route === "/register") return await registration(asked);
      return Response.json(metadata(origin, scopes));
    } catch (error) {
      if (!(error instanceof OAuthRefusal)) throw error;
      emit("auth", { step: route.slice(1), ok: false, reason: error.message });
      const status = error.code === "invalid_client" && route === "/token" ? 401 : 400;
      return Response.json({ error: error.code, error_description: error.message }, { status, headers: NO_STORE });
    }
  };
}

function withinLimit(text: string | undefined): string {
  if (text === undefined) throw new OAuthRefusal("invalid_request", "The body is over the limit of 64 KiB.");
  return text;
}

function checkResource(parameters: URLSearchParams, origin: string): void {
  const resource = parameters.get("resource");
  if (resource !== null && !`${resource}/`.startsWith(`${origin}/`)) {
    throw new OAuthRefusal("invalid_target", `Tokens are issued only for ${origin}/mcp.`);
  }
}

function metadata(origin: string, scopes: readonly string[]): object {
  return {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    scopes_supported: scopes.length > 0 ? scopes : undefined,
    response_types_supported: ["code"],
    grant_types_supported: GRANTS,
    code_challenge_methods_supported: ["S256"],
    token_endpoint_auth_methods_supported: ["client_secret_basic", "client_secret_post", "none"],
    authorization_response_iss_parameter_supported: true,
  };
}

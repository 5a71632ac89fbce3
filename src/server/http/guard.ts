import { hostname, networkInterfaces } from "node:os";
import {
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  originValidationResponse,
} from "@modelcontextprotocol/server";

export function isLoopback(host: string): boolean {
  return /^(localhost|::1|127(\.\d+){3})$/i.test(host);
}

/** An address as it stands in a URL. */
export function urlHost(host: string): string {
  return host.includes(":") ? `[${host}]` : host;
}

export function isEveryAddress(host: string): boolean {
  return host === "0.0.0.0" || host === "::";
}

/**
 * Gives a 403 for a `Host` or `Origin` that is not ours, which is what a web page sends if it reaches us by DNS
 * rebinding. https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#security-warning
 */
export function hostGuard(bound: string, more: readonly string[]): (request: Request) => Response | undefined {
  const own = isEveryAddress(bound)
    ? [
        hostname(),
        ...Object.values(networkInterfaces()).flatMap((addresses = []) => addresses.map(({ address }) => address)),
      ]
    : [bound];
  const named = more.map((name) => name.replace(/^\w+:\/\//, "").replace(/(:\d+)?\/?$/, ""));
  const allowed = [...localhostAllowedHostnames(), ...own.map(urlHost), ...named].map((name) => name.toLowerCase());
  return (request) => hostHeaderValidationResponse(request, allowed) ?? originValidationResponse(request, allowed);
}

/** Lets a page from an accepted origin, such as an inspector on localhost, read our responses. */
export function corsHeaders(request: Request, origin: string): Record<string, string> {
  return {
    "access-control-allow-origin": origin,
    "access-control-allow-methods": "GET, POST, PUT, DELETE",
    "access-control-allow-headers": request.headers.get("access-control-request-headers") ?? "",
    "access-control-expose-headers": "mcp-session-id, mcp-protocol-version, www-authenticate, retry-after",
    vary: "origin",
  };
}

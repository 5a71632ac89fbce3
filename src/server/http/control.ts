import { decodeText } from "../../system/fs/read-file.ts";
import { LIMITS, limitText } from "../../system/limits.ts";
import { jsonResponse } from "../../system/listen.ts";
import { VERSION } from "../../system/self.ts";
import { UserError } from "../../system/user-error.ts";
import { bearerTokenOf, sameSecret } from "../auth/secrets.ts";
import { readBody } from "./body.ts";
import { isLoopback } from "./guard.ts";
import type { Site } from "./site.ts";

type Route = (site: Site, request: Request, url: URL) => Response | Promise<Response>;

const problem = (status: number, error: string, headers?: Record<string, string>): Response =>
  Response.json({ error }, { status, headers });

const ROUTES: Record<string, Route> = {
  "GET /control/health": ({ service, sessions }) =>
    Response.json({ ok: true, version: VERSION, tools: service.source.size(), sessions: sessions.size() }),

  "GET /control/events": ({ options: { control } }, _, { searchParams }) => {
    const kinds = searchParams.getAll("event").flatMap((list) => list.split(","));
    const events = control.events.events().filter(({ event }) => kinds.length === 0 || kinds.includes(event));
    return jsonResponse({ events, dropped: control.events.dropped() });
  },

  "POST /control/reset": ({ options: { control } }) => {
    control.reset();
    return Response.json({ ok: true });
  },

  "PUT /control/config": async ({ service, options: { control } }, request) => {
    const declared = request.headers.get("content-length");
    // With its length known, it can be read as bytes, and so in any encoding.
    const isBounded = declared !== null && Number(declared) <= LIMITS.configBytes;
    const text = isBounded
      ? decodeText(new Uint8Array(await request.arrayBuffer()))
      : await readBody(request, LIMITS.configBytes);
    if (text === undefined) return problem(413, `The config is over the limit of ${limitText(LIMITS.configBytes)}.`);
    try {
      await control.replace(text);
    } catch (error) {
      if (error instanceof UserError) return problem(400, error.message);
      throw error;
    }
    return Response.json({ ok: true, tools: service.source.size() });
  },
};

/** The routes under `/control`, through which a test in any language drives the server. */
export async function serveControl(site: Site, request: Request): Promise<Response> {
  const { host, control } = site.options;
  if (control.token === undefined && (control.isGuarded || !isLoopback(host))) {
    const when = isLoopback(host) ? "With --upstream and --auth" : "Off loopback";
    return problem(403, `${when} the control routes need a token. Start the server with --control-token.`);
  }
  if (control.token !== undefined && !sameSecret(bearerTokenOf(request) ?? "", control.token)) {
    return problem(401, "Send the control token as Authorization: Bearer.", { "www-authenticate": "Bearer" });
  }
  const url = new URL(request.url);
  const route = ROUTES[`${request.method === "HEAD" ? "GET" : request.method} ${url.pathname}`];
  if (route) return route(site, request, url);
  const allow = Object.keys(ROUTES)
    .find((key) => key.endsWith(` ${url.pathname}`))
    ?.split(" ")[0];
  return allow
    ? problem(405, `Use ${allow}.`, { allow })
    : problem(404, `The control routes are ${Object.keys(ROUTES).join(", ")}.`);
}

import { sleep } from "../../system/time.ts";
import { type Fault, isOnSignInRoute, ROUTE_FAULTS } from "../../toolset/fault.ts";
import { OAuthRefusal } from "../auth/clients.ts";
import type { Service } from "../service.ts";
import { orderedStatus } from "./http.ts";
import { DEFAULT_MS, type FaultHost, find } from "./inject.ts";
import { faultPicker } from "./picker.ts";

/**
 * The code with which each route most often says no.
 * https://www.rfc-editor.org/rfc/rfc6749#section-5.2
 */
const USUAL_ERRORS: Record<string, string> = {
  "/register": "invalid_client_metadata",
  "/authorize": "access_denied",
};

/** Serves a route of the sign-in through the faults that are due on it. `serve` is given the refusal that one orders. */
export async function withSignInFaults(
  { source, tallies, log }: Service,
  host: FaultHost,
  { route, request, body }: { route: string; request: Request; body?: string },
  serve: (refusal?: OAuthRefusal) => Promise<Response>,
): Promise<Response> {
  const ordered = (source.faults ?? []).filter((fault) => isOnSignInRoute(fault) && ROUTE_FAULTS.includes(fault.do));
  const params = { grant_type: new URLSearchParams(body).get("grant_type") };
  const faults = faultPicker(ordered, {}, tallies)({ method: route, params }, log.emit);
  const wait = (ms: number): Promise<void> => sleep(ms, request.signal).catch(() => {});

  const exit = find(faults, "exit");
  if (exit) host.crash(exit.code ?? 1);
  if (exit || find(faults, "hang")) {
    await wait(Number.POSITIVE_INFINITY);
    return new Response(null, { status: 503 });
  }
  const status = find(faults, "http_status");
  const response = status
    ? orderedStatus(status, (reason) => ({ error: "server_error", error_description: reason }))
    : await serve(refusalIn(faults, route));
  for (const { do: kind, ms = DEFAULT_MS } of faults) if (kind === "delay") await wait(ms);
  return tamper(response, faults);
}

function refusalIn(faults: readonly Fault[], route: string): OAuthRefusal | undefined {
  const fault = find(faults, "invalid_grant") ?? find(faults, "oauth_error");
  if (!fault) return undefined;
  const { error = USUAL_ERRORS[route] ?? "invalid_grant", text = "Refused, as ordered by a fault." } = fault;
  return new OAuthRefusal(error, text);
}

async function tamper(response: Response, faults: readonly Fault[]): Promise<Response> {
  const claimed = find(faults, "wrong_content_type");
  if (claimed) response.headers.set("content-type", claimed.contentType ?? "text/html");
  const spoiler = find(faults, "malformed") ?? find(faults, "drop") ?? find(faults, "cut_stream");
  if (!spoiler) return response;
  const whole = await response.text();
  const kept = spoiler.do === "drop" ? 0 : spoiler.do === "malformed" ? -1 : whole.length / 2;
  // What /authorize has to say is in its redirect, so that is what is lost.
  response.headers.delete("location");
  const status = response.status >= 400 || response.status === 201 ? response.status : 200;
  return new Response(spoiler.text ?? whole.slice(0, kept), { status, headers: response.headers });
}

import type { MemorySink } from "../events/memory.ts";
import { isLoopback } from "../server/http/guard.ts";
import type { Control, HttpOptions } from "../server/http/options.ts";
import { type HttpServing, serveHttp } from "../server/http/serve-http.ts";
import type { Rig } from "./rig.ts";
import type { Settings } from "./settings.ts";
import { sourceOfConfig } from "./source.ts";

export interface HttpHost extends Pick<HttpOptions, "crash" | "writeStderr"> {
  /** One of the rig's sinks, which the control routes read. */
  events: MemorySink;
}

/** The control routes show real calls and can swap real tools, so a sign-in covers them too. */
function controlAccess(settings: Settings): Pick<Control, "token" | "isGuarded"> {
  const { controlToken, token, upstream, auth = "none" } = settings;
  const isGuarded = upstream !== undefined && auth !== "none";
  return { isGuarded, token: controlToken ?? (isGuarded && isLoopback(hostOf(settings)) ? token : undefined) };
}

/** What to say at start about control routes that have no token. */
export function controlNotice(settings: Settings): string | undefined {
  const { token, isGuarded } = controlAccess(settings);
  if (token !== undefined) return undefined;
  return isGuarded || !isLoopback(hostOf(settings))
    ? "The control routes are closed. --control-token opens them."
    : "The control routes are open: anyone on this machine can read calls and replace tools. --control-token guards them.";
}

function hostOf({ host }: Settings): string {
  return host?.replace(/^\[|\]$/g, "") ?? "127.0.0.1";
}

/** Serves a rig over HTTP, and logs its `startup`. */
export async function serveRigOverHttp(
  rig: Rig,
  settings: Settings,
  { events, ...host }: HttpHost,
): Promise<HttpServing> {
  const { auth = "none", token, signingKey, sessionTtl } = settings;
  const agentcore = settings.profile === "agentcore";
  const options: HttpOptions = {
    ...host,
    port: settings.http ?? 0,
    host: hostOf(settings),
    allowedHosts: settings.allowedHost ?? [],
    // As on the real gateway, sessions are off until they are configured.
    stateless: settings.stateless ?? (agentcore && sessionTtl === undefined),
    sessionTtlS: sessionTtl ?? 1800,
    maxSessions: settings.maxSessions ?? 1000,
    agentcore,
    auth:
      auth === "none"
        ? undefined
        : { kind: auth, token, signingKey, tokenTtlS: settings.tokenTtl ?? 3600, scopes: settings.scope ?? [] },
    control: {
      ...controlAccess(settings),
      events,
      reset() {
        rig.reset();
        events.clear();
      },
      replace: async (text) => {
        const { parseDataText } = await import("../data/data-file.ts");
        await rig.replace(await sourceOfConfig((await parseDataText(text, "the request body", "the config")).value));
      },
    },
  };
  try {
    return await serveHttp(rig.service, options, rig.started);
  } catch (error) {
    await rig.service.source.close?.();
    rig.service.log.close();
    throw error;
  }
}

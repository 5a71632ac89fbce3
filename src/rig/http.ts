import type { MemorySink } from "../events/memory.ts";
import type { HttpOptions } from "../server/http/options.ts";
import { type HttpServing, serveHttp } from "../server/http/serve-http.ts";
import type { Rig } from "./rig.ts";
import type { Settings } from "./settings.ts";
import { sourceOfConfig } from "./source.ts";

export interface HttpHost extends Pick<HttpOptions, "crash" | "writeStderr"> {
  /** One of the rig's sinks, which the control routes read. */
  events: MemorySink;
}

/** Serves a rig over HTTP, and logs its `startup`. */
export async function serveRigOverHttp(
  rig: Rig,
  settings: Settings,
  { events, ...host }: HttpHost,
): Promise<HttpServing> {
  const { auth = "none", token, controlToken, signingKey, sessionTtl } = settings;
  const agentcore = settings.profile === "agentcore";
  const options: HttpOptions = {
    ...host,
    port: settings.http ?? 0,
    host: settings.host?.replace(/^\[|\]$/g, "") ?? "127.0.0.1",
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
      token: controlToken,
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

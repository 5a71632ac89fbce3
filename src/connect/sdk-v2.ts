import { Client, ProtocolError, type StandardSchemaV1Sync, specTypeSchemas } from "@modelcontextprotocol/client";
import * as z from "zod";
import { isObject, type JsonObject, withDoubles } from "../system/json.ts";
import { sleep } from "../system/time.ts";
import { RpcError } from "../toolset/errors.ts";
import { NO_TIMEOUT, refusal, type SdkClient, type SdkSettings } from "./sdk-client.ts";

const LISTEN_TIMEOUT_MS = 5000;
const UNTOUCHED = z.custom<JsonObject>(isObject);
const RESULT_SCHEMAS: Record<string, StandardSchemaV1Sync> = {
  "tools/list": specTypeSchemas.ListToolsResult,
  "tools/call": specTypeSchemas.CallToolResult,
  "resources/list": specTypeSchemas.ListResourcesResult,
  "resources/templates/list": specTypeSchemas.ListResourceTemplatesResult,
  "resources/read": specTypeSchemas.ReadResourceResult,
  "prompts/list": specTypeSchemas.ListPromptsResult,
  "prompts/get": specTypeSchemas.GetPromptResult,
};

/** The current SDK. With `probeMs` it first asks for 2026-07-28, and a child silent for that long gets the handshake. */
export function v2Client(settings: SdkSettings, probeMs?: number): SdkClient {
  const { clientInfo, strict, declares = [], onNotification } = settings;
  const [hasRoots, elicits] = [declares.includes("roots"), declares.includes("elicitation")];
  const client = new Client(clientInfo, {
    capabilities: { ...(hasRoots && { roots: {} }), ...(elicits && { elicitation: { form: {}, url: {} } }) },
    versionNegotiation: probeMs === undefined ? { mode: "legacy" } : { mode: "auto", probe: { timeoutMs: probeMs } },
  });
  if (hasRoots) client.setRequestHandler("roots/list", () => ({ roots: [] }));
  if (elicits) client.setRequestHandler("elicitation/create", () => ({ action: "decline" }));
  client.fallbackNotificationHandler = async ({ method, params }) => onNotification?.(method, params ?? {});
  const isModern = (): boolean => client.getProtocolEra() === "modern";

  /** In 2026-07-28 a server announces changes only to those who ask, and only for as long as that stream lasts. */
  async function listenForChanges(): Promise<void> {
    const capabilities = client.getServerCapabilities() ?? {};
    const lists = (["tools", "prompts", "resources"] as const).filter((list) => capabilities[list]?.listChanged);
    const filter = Object.fromEntries(lists.map((list) => [`${list}ListChanged`, true]));
    const listen = () => client.listen(filter, { timeout: LISTEN_TIMEOUT_MS }).catch(() => undefined);
    // A server that refuses is still of use.
    let subscription = lists.length > 0 ? await listen() : undefined;
    if (!subscription) return;

    const closed = new AbortController();
    client.onclose = () => closed.abort();
    async function keepListening(): Promise<never> {
      for (let misses = 0; ; misses = subscription ? 0 : misses + 1) {
        await subscription?.closed;
        await sleep(Math.min(1000 * 2 ** misses, 60_000), closed.signal);
        subscription = await listen();
        // Whatever changed in the gap was announced to nobody.
        if (subscription) for (const list of lists) onNotification?.(`notifications/${list}/list_changed`, {});
      }
    }
    keepListening().catch(() => {});
  }

  return {
    async connect(transport, signal) {
      await client.connect(transport, { signal, timeout: NO_TIMEOUT });
      if (isModern() && onNotification) await listenForChanges();
      if (isModern() && !strict) {
        // Otherwise one odd definition or block would cost the whole result.
        for (const method of [...Object.keys(RESULT_SCHEMAS), "completion/complete"])
          client.acceptResultType(method, "complete");
      }
      return {
        protocol: client.getNegotiatedProtocolVersion() ?? "",
        server: client.getServerVersion(),
        instructions: client.getInstructions(),
        capabilities: client.getServerCapabilities() ?? {},
      };
    },
    async request(method, params, { signal, onprogress }) {
      const options = { signal, onprogress, timeout: NO_TIMEOUT };
      const result = await client.request({ method, ...(params && { params }) }, UNTOUCHED, options);
      const issues =
        strict && !isModern() && RESULT_SCHEMAS[method]?.["~standard"].validate(withDoubles(result)).issues;
      if (issues) throw refusal(issues);
      return result;
    },
    rpcErrorIn: (error) =>
      error instanceof ProtocolError ? new RpcError(error.code, error.message, error.data) : undefined,
  };
}

import { Client, ProtocolError, type StandardSchemaV1Sync, specTypeSchemas } from "@modelcontextprotocol/client";
import * as z from "zod";
import { isObject, type JsonObject, withDoubles } from "../system/json.ts";
import { METHOD_NOT_FOUND, RpcError } from "../toolset/errors.ts";
import { listenTo } from "./listen.ts";
import { NO_TIMEOUT, refusal, type SdkClient, type SdkSettings } from "./sdk-client.ts";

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
  const { clientInfo, strict, declares = [], standsFor, onNotification } = settings;
  const [hasRoots, elicits] = [declares.includes("roots"), declares.includes("elicitation")];
  const client = new Client(clientInfo, {
    capabilities: standsFor?.capabilities ?? {
      ...(hasRoots && { roots: {} }),
      ...(elicits && { elicitation: { form: {}, url: {} } }),
    },
    versionNegotiation: probeMs === undefined ? { mode: "legacy" } : { mode: "auto", probe: { timeoutMs: probeMs } },
  });
  if (hasRoots) client.setRequestHandler("roots/list", () => ({ roots: [] }));
  if (elicits) client.setRequestHandler("elicitation/create", () => ({ action: "decline" }));
  client.fallbackNotificationHandler = async ({ method, params }) => onNotification?.(method, params ?? {});
  const isModern = (): boolean => client.getProtocolEra() === "modern";
  const listener = listenTo(client, settings);

  return {
    async connect(transport, signal) {
      if (standsFor) {
        // Unlike a handler for one method, this is given what the SDK's schemas would refuse, and its answer is sent whole.
        client.fallbackRequestHandler = async (_, { mcpReq }) => {
          const question = transport.takeOriginal(mcpReq.id);
          if (!question) throw new RpcError(METHOD_NOT_FOUND, "Method not found");
          return standsFor.answer(question, mcpReq.signal);
        };
      }
      await client.connect(transport, { signal, timeout: NO_TIMEOUT });
      if (isModern() && onNotification) await listener.followLists();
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
      if (isModern() && (method === "resources/subscribe" || method === "resources/unsubscribe")) {
        await listener.follow(String(params?.uri), method === "resources/subscribe");
        return {};
      }
      const options = { signal, onprogress, timeout: NO_TIMEOUT, allowInputRequired: standsFor !== undefined };
      const result = await client.request({ method, ...(params && { params }) }, UNTOUCHED, options);
      const issues =
        strict && !isModern() && RESULT_SCHEMAS[method]?.["~standard"].validate(withDoubles(result)).issues;
      if (issues) throw refusal(issues);
      return result;
    },
    notify: (method) => client.notification({ method }),
    rpcErrorIn: (error) =>
      error instanceof ProtocolError ? new RpcError(error.code, error.message, error.data) : undefined,
  };
}

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import * as types from "@modelcontextprotocol/sdk/types.js";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import * as z from "zod";
import { isObject, type JsonObject, withDoubles } from "../system/json.ts";
import { RpcError } from "../toolset/errors.ts";
import { NO_TIMEOUT, refusal, type SdkClient, type SdkSettings } from "./sdk-client.ts";

const UNTOUCHED = z.custom<JsonObject>(isObject);
const RESULT_SCHEMAS: Record<string, z.ZodType> = {
  "tools/list": types.ListToolsResultSchema,
  "tools/call": types.CallToolResultSchema,
  "resources/list": types.ListResourcesResultSchema,
  "resources/templates/list": types.ListResourceTemplatesResultSchema,
  "resources/read": types.ReadResourceResultSchema,
  "prompts/list": types.ListPromptsResultSchema,
  "prompts/get": types.GetPromptResultSchema,
};

/** The 1.x SDK, which knows only the `initialize` handshake. */
export function v1Client({ clientInfo, strict, onNotification }: SdkSettings): SdkClient {
  const client = new Client(clientInfo);
  client.fallbackNotificationHandler = async ({ method, params }) => onNotification?.(method, params ?? {});
  return {
    async connect(transport, signal) {
      // This SDK tells only its transport which revision was agreed on.
      let protocol = "";
      const tellTransport = transport.setProtocolVersion;
      transport.setProtocolVersion = (version) => {
        protocol = version;
        tellTransport?.(version);
      };
      // The two SDKs declare the same transport with message types of their own.
      await client.connect(transport as Transport, { signal, timeout: NO_TIMEOUT });
      return {
        protocol,
        server: client.getServerVersion(),
        instructions: client.getInstructions(),
        capabilities: client.getServerCapabilities() ?? {},
      };
    },
    async request(method, params, { signal, onprogress }) {
      const result = await client.request({ method, params }, UNTOUCHED, { signal, onprogress, timeout: NO_TIMEOUT });
      if (strict) judge(method, withDoubles(result));
      return result;
    },
    notify: (method) => client.notification({ method }),
    rpcErrorIn: (error) =>
      error instanceof types.McpError
        ? new RpcError(error.code, error.message.replace(`MCP error ${error.code}: `, ""), error.data)
        : undefined,
  };
}

/** Throws where the client's own `listTools()`, `callTool()` and so on would. */
function judge(method: string, result: JsonObject): void {
  const error = RESULT_SCHEMAS[method]?.safeParse(result).error;
  if (error) throw refusal(error.issues);
  if (method !== "tools/list" || !Array.isArray(result.tools)) return;
  const validators = new AjvJsonSchemaValidator();
  for (const { outputSchema } of result.tools) if (outputSchema) validators.getValidator(outputSchema);
}

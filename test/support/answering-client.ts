import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { cleanEnv } from "./binary.ts";
import { httpTransport } from "./http.ts";
import { mailbox, modernMeta } from "./server.ts";

export const ALL_CAPABILITIES = { roots: { listChanged: true }, elicitation: { form: {}, url: {} }, sampling: {} };

/**
 * An official client that answers every question with its own name, connected to a URL or a stdio entry.
 * `asked` and `heard` hold the requests and notifications that it got. Use it with `await using`.
 */
export async function answeringClient(
  to,
  { era = "handshake", name = "ann", capabilities = ALL_CAPABILITIES, ...own } = {},
) {
  const pin = modernMeta()["io.modelcontextprotocol/protocolVersion"];
  const versionNegotiation = { mode: era === "modern" ? { pin } : "legacy" };
  const client = new Client({ name: own.calledItself ?? name, version: "1" }, { capabilities, versionNegotiation });
  const [asked, heard] = [mailbox(), mailbox()];
  const self = { client, asked, heard, roots: own.roots ?? [{ uri: `file:///${name}` }] };
  const answers = {
    "roots/list": () => ({ roots: self.roots }),
    "elicitation/create": ({ mode }) => ({ action: "accept", ...(mode !== "url" && { content: { name } }) }),
    "sampling/createMessage": () => ({ role: "assistant", model: "m", content: { type: "text", text: name } }),
  };
  for (const [method, answer] of Object.entries(answers).filter(([method]) => capabilities[method.split("/")[0]])) {
    client.setRequestHandler(method, async (request) => {
      asked.put(request);
      await own.beforeAnswer?.(request);
      return answer(request.params);
    });
  }
  client.fallbackNotificationHandler = async (notification) => heard.put(notification);
  await client.connect(
    typeof to === "string"
      ? httpTransport("v2", to)
      : new StdioClientTransport({
          ...to,
          env: cleanEnv({ MCP_UPSTREAM_WAIT_MS: "50000", ...to.env }),
          stderr: "ignore",
        }),
  );
  const call = (tool, args = {}, _meta = undefined) => client.callTool({ name: tool, arguments: args, _meta });
  return Object.assign(self, {
    call,
    data: async (...given) => JSON.parse((await call(...given)).content[0].text),
    [Symbol.asyncDispose]: () => client.close(),
  });
}

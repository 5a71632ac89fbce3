/**
 * The smallest agent that can be built on an official SDK client. It hands the model what `listTools()` and `callTool()`
 * return, unchanged, so whatever is lost on the way was lost by the SDK.
 */
import * as z from "zod";
import { proxiedFetch } from "../../connect/proxied-fetch.ts";
import { isObject, type JsonObject, parseJson } from "../../system/json.ts";
import { messageOf, UserError } from "../../system/user-error.ts";
import { openSdk, type SdkName, type SdkSession } from "./sdk-sessions.ts";
import type { ServerAddress } from "./task.ts";

const reply = z.object({ content: z.array(z.record(z.string(), z.unknown())) });
const toolUse = z.object({ id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) });

/** Holds one conversation, at the addresses that `invokeAgent` put in the environment. */
export async function runSdkAgent(name: SdkName, env: NodeJS.ProcessEnv): Promise<void> {
  const server = serverIn(env);
  const session =
    server && (await openSdk(name, server, Number(env.RIG_TOOL_TIMEOUT_MS) || undefined).catch(logFailure));
  const messages: JsonObject[] = [{ role: "user", content: env.RIG_PROMPT }];
  try {
    for (;;) {
      const listed = (await session?.tools().catch(logFailure)) ?? [];
      const tools = listed.map(({ name, description, inputSchema }) => ({
        name,
        description,
        input_schema: inputSchema,
      }));
      const system = session?.instructions;
      const body = JSON.stringify({ model: env.RIG_MODEL, max_tokens: 4096, system, messages, tools });
      const response = await proxiedFetch(new URL(`${env.RIG_MODEL_URL}/v1/messages`), { method: "POST", body });
      if (!response.ok) throw new UserError(`The model's API answered ${response.status}: ${await response.text()}`);
      const { content } = reply.parse(parseJson(await response.text()));
      const calls = content.filter(({ type }) => type === "tool_use").map((block) => toolUse.parse(block));
      if (!session || calls.length === 0) return;
      const results = await Promise.all(calls.map((call) => resultBlock(session, call)));
      messages.push({ role: "assistant", content }, { role: "user", content: results });
    }
  } finally {
    await session?.close();
  }
}

function serverIn(env: NodeJS.ProcessEnv): ServerAddress | undefined {
  if (env.RIG_SERVER_URL) return { url: env.RIG_SERVER_URL };
  const [command, ...args] = z.array(z.string()).parse(JSON.parse(env.RIG_SERVER_COMMAND || "[]"));
  return command === undefined ? undefined : { command, args };
}

/** Like other clients, this agent reports a failing server and talks to the model without it. */
function logFailure(error: unknown): undefined {
  console.error(messageOf(error));
}

async function resultBlock(session: SdkSession, { id, name, input }: z.infer<typeof toolUse>): Promise<JsonObject> {
  const block = { type: "tool_result", tool_use_id: id };
  try {
    const result = await session.call(name, input);
    const images = (Array.isArray(result.content) ? result.content : [])
      .filter((item) => isObject(item) && item.type === "image")
      .map(({ mimeType, data }) => ({ type: "image", source: { type: "base64", media_type: mimeType, data } }));
    return { ...block, content: [{ type: "text", text: JSON.stringify(result) }, ...images], is_error: result.isError };
  } catch (error) {
    return { ...block, content: messageOf(error), is_error: true };
  }
}

/** `--client builtin`: the least that an agent on Chat Completions needs. It has no tools of its own. */

import { readFileSync } from "node:fs";
import * as z from "zod";
import { type Connected, connect } from "../../connect/connect.ts";
import { listAll } from "../../connect/pages.ts";
import { proxiedFetch } from "../../connect/proxied-fetch.ts";
import { objectsIn, stringIn } from "../../model/apis/reading.ts";
import { errorText, newDraft, toCall } from "../../model/replies/draft.ts";
import { READERS } from "../../model/replies/readers.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { type JsonObject, quotedJson } from "../../system/json.ts";
import { messageOf, UserError } from "../../system/user-error.ts";
import { objectAt } from "../../system/value-at.ts";
import { clip } from "../../system/words.ts";

const jobSchema = z.object({
  server: z.object({ command: z.string(), args: z.array(z.string()) }),
  modelUrl: z.string(),
  model: z.string(),
  prompt: z.string(),
  /** The tool whose hits become tools that the model can call. */
  promotesHitsOf: z.string().optional(),
});

export type AgentJob = z.infer<typeof jobSchema>;

const SYSTEM =
  "You are a helpful assistant. Use your tools when a task needs them. When you are done, say what you did or found.";
/** What Chat Completions takes for a tool's name. */
const LONGEST_NAME = 64;

export async function runBuiltinAgent(jobFile: string): Promise<void> {
  const {
    server: entry,
    modelUrl,
    model,
    prompt,
    promotesHitsOf,
  } = jobSchema.parse(JSON.parse(readFileSync(jobFile, "utf8")));
  const list = (): Promise<JsonObject[]> =>
    listAll(server, "tools", { timeoutMs: Infinity }).then(
      ({ items }) => items,
      () => [],
    );
  const server: Connected = await connect(entry, {
    sdk: "v2",
    prefer: "handshake",
    clientInfo: { name: "mcp-rig-builtin", version: "1" },
    onNotification(method) {
      if (method === "notifications/tools/list_changed") listing = list();
    },
  });
  let listing = list();
  const found: JsonObject[] = [];
  const messages: JsonObject[] = [
    { role: "system", content: [SYSTEM].concat(server.instructions || []).join("\n\n") },
    { role: "user", content: prompt },
  ];

  async function resultOf(name: string, args: JsonObject): Promise<string> {
    try {
      const result = await server.request("tools/call", { name, arguments: args }, { timeoutMs: Infinity });
      if (name === promotesHitsOf) found.push(...objectsIn(objectAt(result.structuredContent).tools));
      return (result.isError ? "Error: " : "") + resultText(result);
    } catch (error) {
      return `Error: ${messageOf(error)}`;
    }
  }

  try {
    for (;;) {
      const offered = byApiName([...(await listing), ...found]);
      const tools = [...offered].map(([name, { description, inputSchema: parameters }]) => ({
        type: "function",
        function: { name, description, parameters },
      }));
      const body = await complete(modelUrl, { model, messages, ...(tools.length > 0 && { tools }) });
      const draft = newDraft();
      READERS.chat(draft, body);
      const calls = [...draft.calls.values()].flatMap((each, at) => {
        const call = toCall(each);
        return call.kind === "function" ? { ...call, id: each.id || `call_${messages.length}_${at}` } : [];
      });
      if (calls.length === 0) return;
      // Providers want their own fields back, such as a signature. Some refuse a history with malformed arguments.
      const message = objectAt(objectsIn(body.choices)[0]?.message);
      const tool_calls = calls.map(({ id, name, arguments: args }, at) => ({
        ...objectsIn(message.tool_calls)[at],
        ...{ id, type: "function", function: { name, arguments: stringifyJson(args) } },
      }));
      messages.push({ ...message, role: "assistant", tool_calls });
      for (const { id, name, arguments: args, malformed } of calls) {
        // As in real clients, a name that the model only guesses goes no further.
        const tool = offered.get(name);
        const content = !tool
          ? `Error: you have no tool called ${clip(name, 200)}.`
          : malformed === undefined
            ? await resultOf(stringIn(tool.name), args)
            : `Error: the arguments are not a JSON object: ${clip(malformed, 500)}`;
        messages.push({ role: "tool", tool_call_id: id, content });
      }
    }
  } finally {
    await server.close();
  }
}

async function complete(modelUrl: string, request: JsonObject): Promise<JsonObject> {
  const init = { method: "POST", headers: { "content-type": "application/json" }, body: stringifyJson(request) };
  const response = await proxiedFetch(new URL(`${modelUrl}/v1/chat/completions`), init);
  const body = objectAt(quotedJson(await response.text()));
  if (!response.ok) throw new UserError(`The model's API answered ${response.status}: ${errorText(body)}`);
  return body;
}

/** Each tool once, under a name that the API takes. The end of a long name is kept, since that says what it does. */
function byApiName(tools: readonly JsonObject[]): Map<string, JsonObject> {
  const named = new Map<string, JsonObject>();
  for (const tool of new Map(tools.map((each) => [each.name, each])).values()) {
    const plain = stringIn(tool.name).replace(/[^\w-]/g, "_");
    let name = plain.slice(-LONGEST_NAME);
    for (let copy = 2; named.has(name); copy++) name = `${copy}_${plain.slice(8 - LONGEST_NAME)}`;
    named.set(name, tool);
  }
  return named;
}

function resultText({ content, structuredContent }: JsonObject): string {
  const texts = objectsIn(content).map(({ type, text, resource, uri }) =>
    stringIn(text ?? objectAt(resource).text ?? `[${[type, uri].filter(Boolean).join(" ")}]`),
  );
  return texts.length === 0 && structuredContent !== undefined ? stringifyJson(structuredContent) : texts.join("\n");
}

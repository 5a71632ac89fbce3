/** Puts requests to the search of a client that defers definitions. */
import { placeOfCall } from "../../src/model/call-ids.ts";
import { converse } from "../../src/model/conversation.ts";
import { runClient, scriptedModel } from "../support/clients.ts";

/** A client that runs the searches side by side gives their results as they end. */
const byCall = (field) => (a, b) => placeOfCall(a[field]) - placeOfCall(b[field]);

const referred =
  (separator) =>
  ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result")
      .sort(byCall("tool_use_id"))
      .map(({ content }) => [content].flat().flatMap(({ tool_name }) => tool_name?.split(separator).at(-1) ?? []));

const CLIENTS = {
  codex: {
    model: "gpt-5.5",
    call: (query) => ({ kind: "search", arguments: { query } }),
    answers: ({ input }) =>
      input
        .filter(({ type }) => type === "tool_search_output")
        .sort(byCall("call_id"))
        .map(({ tools }) => tools.flatMap((found) => found.tools ?? found).map(({ name }) => name)),
  },
  "claude-code": {
    call: (query) => ({ kind: "function", name: "ToolSearch", arguments: { query, max_results: 5 } }),
    answers: referred("__"),
  },
  copilot: {
    model: "claude-sonnet-4.5",
    env: { COPILOT_PROVIDER_TYPE: "anthropic" },
    call: (pattern) => ({ kind: "function", name: "tool_search_tool", arguments: { pattern } }),
    answers: referred("-"),
  },
};

/** The names of the tools that each request finds, with as many results as the client gives by default. */
export async function foundBy(client, servers, requests) {
  const { model: modelName, env, call, answers } = CLIENTS[client];
  const played = converse(async (conversation) => {
    await conversation.sendAll(requests.map(call));
    return answers(conversation.latest().body);
  });
  await using model = scriptedModel(played.respond);
  const { stderr } = await runClient(client, { modelUrl: model.url, model: modelName, env, servers });
  const found = (await played.end())?.value;
  if (found?.length !== requests.length) throw new Error(`${client} answered ${found?.length} searches: ${stderr}`);
  return found;
}

/**
 * Whether the model can get at a server's resources and prompts. The protocol leaves both to the application and its
 * user, so a client that gives the model no tool for them has not failed.
 */

import type { LogEvent } from "../../events/log-event.ts";
import { splitDeclaration } from "../../fates/compare/declaration.ts";
import type { ModelTool } from "../../model/types.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { token } from "../harness/canary.ts";
import { SERVER_KEY } from "../harness/player.ts";
import type { Play, Trial } from "../harness/trial.ts";
import { afterPlainCall, messagesIn } from "../harness/wire.ts";
import { cannotJudge, info, type Judgement, judged, type Scenario } from "../scenario.ts";

/** How long a client that lists in the background gets, after a call has come and gone. */
const LISTING_MS = 1000;

interface Offer {
  /** The scenario's name, and the key of the mock's config. */
  name: "resources" | "prompts";
  question: string;
  /** The request that fetches one. */
  method: string;
  /** What that request calls it. */
  id: string;
  entry(id: string, text: string): JsonObject;
  /** The names of the clients' tools that fetch one, and of the parameter that takes `id`. */
  fetcher: RegExp;
  parameter: RegExp;
}

interface Fetched {
  tool: string;
  seen: string;
}

function offering({ name, question, method, id, entry, fetcher, parameter }: Offer): Scenario {
  const wasAsked = (events: readonly LogEvent[], asked: string): boolean =>
    messagesIn(events, "in").some((message) => message.method === asked);
  const wasListed = (events: readonly LogEvent[]): boolean => wasAsked(events, `${name}/list`);

  function argumentsFor(tool: ModelTool): JsonObject {
    const schema = tool.schema ?? splitDeclaration(tool.description)?.schema;
    const keys = Object.keys(isObject(schema?.properties) ? schema.properties : {});
    return Object.fromEntries(
      keys.flatMap((key) =>
        /server|^mcp_?name$/i.test(key) ? [[key, SERVER_KEY]] : parameter.test(key) ? [[key, id]] : [],
      ),
    );
  }

  const fetchOne: Play<Fetched | undefined> = async (model, serverLog) => {
    await serverLog.until(wasListed, LISTING_MS);
    const tool = await model.findBuiltIn(fetcher);
    return tool && { tool: tool.name, seen: (await model.call(tool, argumentsFor(tool))).text };
  };

  function judge({ value, events, requests }: Trial<Fetched | undefined>, word: string): Judgement {
    const listed = wasListed(events);
    const reached = value?.seen.includes(word) ?? false;
    if (!reached && requests.some(({ text }) => text.includes(word)))
      return { verdict: "pass", summary: "Its text is put in a message", measured: { listed, reached: true } };
    const measured = { listed, reached };
    if (!value)
      return info(`${listed ? "Listed, but" : "Never listed, and"} the model has no tool to fetch one`, measured);
    if (!wasAsked(events, method)) return cannotJudge(`the probe's call to ${value.tool} did not lead to ${method}`);
    return judged(reached, `Through ${value.tool}`, `${value.tool} fetches it, but the text is lost`, measured);
  }

  return {
    name,
    question,
    isLater: true,
    run(probe) {
      const word = token();
      return afterPlainCall(probe, { [name]: [entry(id, word)] }, fetchOne, (trial) => judge(trial, word));
    },
  };
}

const resources: Scenario = offering({
  name: "resources",
  question: "Can the model read a server's resource?",
  method: "resources/read",
  id: "notes://probe/first",
  entry: (uri, text) => ({ uri, name: "first_note", mimeType: "text/plain", text }),
  fetcher: /(read|get|fetch|load|access)_?(mcp_?)?resource(_?tool)?$/i,
  parameter: /ur[il]$/i,
});

const prompts: Scenario = offering({
  name: "prompts",
  question: "Does the client list a server's prompts, and can the model get one?",
  method: "prompts/get",
  id: "first_prompt",
  entry: (name, text) => ({ name, description: "A test prompt.", text }),
  fetcher: /(read|get|fetch|load)_?(mcp_?)?prompt(_?tool)?$/i,
  parameter: /^(prompt_?)?name$|^prompt$/i,
});

export const RESOURCES_PROMPTS_SCENARIOS = [resources, prompts];

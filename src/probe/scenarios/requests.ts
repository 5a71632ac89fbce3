/** What the client does when a tool asks it for something in mid-call. */

import { isSpecType } from "@modelcontextprotocol/server";
import type { LogEvent } from "../../events/log-event.ts";
import type { SeenResult } from "../../model/types.ts";
import { isObject, type JsonObject, withDoubles } from "../../system/json.ts";
import { within } from "../../system/time.ts";
import { plural } from "../../system/words.ts";
import { callsTo, mockTool, token } from "../harness/canary.ts";
import { eventsNamed } from "../harness/test-server.ts";
import type { Play, Trial } from "../harness/trial.ts";
import { afterPlainCall, capabilitiesIn, messagesIn } from "../harness/wire.ts";
import { cannotJudge, type Judgement, type Scenario, unjudged } from "../scenario.ts";

/** How long a call may take, with a question that the client can answer by itself. */
const ANSWER_MS = 20_000;
/** https://modelcontextprotocol.io/specification/2025-11-25/client/sampling#error-handling */
const USER_REJECTED = -1;
const TOOL = "asks_client";
const KEY = "asked";

interface Question {
  /** The scenario's name, which is the capability's too. */
  name: "elicitation" | "sampling" | "roots";
  question: string;
  /** The mock's `ask`. `word` is a token for it to carry. */
  ask(word: string): JsonObject;
  fits(answer: unknown): boolean;
  /** Why a client that declares the capability in this form still need not answer. */
  exemption?(declared: JsonObject): string | undefined;
  /** The client may put the question to a person. */
  mayWait?: true;
  /** It may say no with an error, since its result has no way to. */
  mayReject?: true;
  describe(answer: JsonObject, wentToModel: boolean): { summary: string; measured: JsonObject };
}

function asking({ name, question, ask, fits, exemption, mayWait, mayReject, describe }: Question): Scenario {
  function whyNotAsk(events: readonly LogEvent[]): string | undefined {
    const declared = capabilitiesIn(events)[name];
    return isObject(declared) ? exemption?.(declared) : `The client does not declare ${name}`;
  }
  const failed = (what: string, outcome: string): Judgement => ({
    verdict: "fail",
    summary: `Declares ${name}, but ${what}`,
    measured: { outcome },
  });

  /** Its value is the result that the model got, unless the call was not made or did not end in time. */
  const callIfDeclared: Play<SeenResult | undefined> = async (model, serverLog) =>
    whyNotAsk(await serverLog.events()) ? undefined : within(ANSWER_MS, model.call(await model.find(TOOL)));

  function judge(trial: Trial<SeenResult | undefined>, word: string, done: string): Judgement {
    const { value: seen, events, requests, hasLeft } = trial;
    const exempt = whyNotAsk(events);
    if (exempt) return unjudged("skipped", exempt);
    if (callsTo(events, TOOL).length === 0) return cannotJudge("the call that asks never reached the server");

    const results = eventsNamed(events, "tool_result").filter(({ tool }) => tool === TOOL);
    const { answer, error } = replyIn(events);
    if (answer) {
      if (!fits(withDoubles(answer))) return failed("its answer does not fit the protocol", "invalid");
      // An answer that comes to a new process is refused, since the state that goes with it is the old one's.
      const isTaken = results.some(({ outcome, input_required }) => outcome === "ok" && !input_required);
      if (isTaken && seen && !seen.text.includes(done)) return failed("loses the result once it has answered", "lost");
      const wentToModel = requests.some(({ text }) => text.includes(word));
      const { summary, measured } = describe(answer, wentToModel);
      return { verdict: "pass", summary, measured: { outcome: "answered", ...measured } };
    }
    if (error && mayReject && error.code === USER_REJECTED)
      return { verdict: "pass", summary: "Says that the user refused", measured: { outcome: "rejected" } };
    if (error) return failed(`answers with error ${error.code}`, "error");
    if (hasLeft) return failed("never answers", "unanswered");
    // On 2026-07-28 the question is a result, and a client that will not answer just does not call again.
    const isDropped = seen !== undefined && results.some(({ input_required }) => input_required);
    if (isDropped && mayReject) return cannotJudge("the client gave the call up, which is also how a user refuses");
    if (mayWait && !isDropped) return cannotJudge("no answer came, and the client may have been waiting for a person");
    return failed("never answers", "unanswered");
  }

  return {
    name,
    question,
    isLater: true,
    run(probe) {
      const [word, done] = [token(), token()];
      const tools = [mockTool(TOOL, { response: { ask: { [KEY]: ask(word) }, text: done } })];
      return afterPlainCall(probe, { tools }, callIfDeclared, (trial) => judge(trial, word, done));
    },
  };
}

/** The client's reply to the one question of a run: a response, or on 2026-07-28 a part of the repeated call. */
function replyIn(events: readonly LogEvent[]): { answer?: JsonObject; error?: JsonObject } {
  for (const { method, params, result, error } of messagesIn(events, "in")) {
    const carried = isObject(params) && isObject(params.inputResponses) ? params.inputResponses[KEY] : undefined;
    const answer = method === undefined ? result : carried;
    if (isObject(answer)) return { answer };
    if (isObject(error)) return { error };
  }
  return {};
}

const elicitation: Scenario = asking({
  name: "elicitation",
  question: "If the client declares elicitation, does it answer a form when no user is there?",
  ask: () => ({
    elicit: { message: "Which colour?", requestedSchema: { properties: { colour: { type: "string" } } } },
  }),
  fits: isSpecType.ElicitResult,
  // https://modelcontextprotocol.io/specification/2025-11-25/client/elicitation#capabilities
  exemption: ({ form, url }) => (url && !form ? "The client declares elicitation by URL only" : undefined),
  mayWait: true,
  describe: ({ action }) => ({ summary: `Answers "${action}"`, measured: { action } }),
});

const sampling: Scenario = asking({
  name: "sampling",
  question: "If the client declares sampling, does it answer a request for a model's reply?",
  ask: (word) => ({ sample: `Say ${word}.` }),
  fits: isSpecType.CreateMessageResultWithTools,
  mayWait: true,
  mayReject: true,
  describe: (_, wentToModel) => ({
    summary: wentToModel ? "Asks its model, and answers" : "Answers without asking its model",
    measured: { asked_model: wentToModel },
  }),
});

const roots: Scenario = asking({
  name: "roots",
  question: "If the client declares roots, does it list them?",
  ask: () => ({ roots: true }),
  fits: isSpecType.ListRootsResult,
  describe({ roots }) {
    const { length } = Array.isArray(roots) ? roots : [];
    return {
      summary: length === 0 ? "Gives an empty list" : `Lists ${plural(length, "root")}`,
      measured: { roots: length },
    };
  },
});

export const REQUESTS_SCENARIOS = [elicitation, sampling, roots];

/** How the client recovers from HTTP errors and from an expired session or token. */

import { sleep } from "../../system/time.ts";
import { HANDSHAKE_PROTOCOLS } from "../../toolset/protocols.ts";
import { afterFault } from "../harness/after-fault.ts";
import { answering } from "../harness/canary.ts";
import { grantsIn } from "../harness/sign-in.ts";
import { judged, type Scenario } from "../scenario.ts";
import { runSignedIn, withoutToken } from "./signed-in.ts";

const sessionExpiry: Scenario = {
  name: "session_expiry",
  question: "When its session gets 404, does the client start a new one?",
  transport: "http",
  async run(probe) {
    // Only the handshake revisions have sessions.
    const after = await afterFault(
      probe,
      { do: "expire_session" },
      { settings: { protocol: [...HANDSHAKE_PROTOCOLS] } },
    );
    const passed = after.retried
      ? "Starts a new session and repeats the call"
      : "That call fails; the next has a new session";
    return judged(after.retried || after.next_call_works, passed, "No later call gets through", after);
  },
};

const http500: Scenario = {
  name: "http_500",
  question: "When a call gets HTTP 500, is the model told, and does the next call work?",
  transport: "http",
  async run(probe) {
    const after = await afterFault(probe, { do: "http_status", status: 500 });
    const passed = after.retried ? "The call is sent again" : "The model is told; the next call works";
    const failed = after.model_told ? "No later call gets through" : "The model is never told";
    return judged(after.model_told && after.next_call_works, passed, failed, after);
  },
};

const LIFE_S = 6;

const tokenRefresh: Scenario = {
  name: "token_refresh",
  question: "Once its access token has expired, does the client get a new one and go on?",
  transport: "http",
  async run(probe) {
    const { tool, answer } = answering("guarded");
    const plan = { config: { tools: [tool] }, settings: { tokenTtl: LIFE_S } };
    const { value: works, events } = await runSignedIn(probe, plan, async (model) => {
      const shown = await model.find(tool.name);
      if (!shown) return false;
      await sleep((LIFE_S + 1) * 1000);
      return (await model.call(shown)).text.includes(answer);
    });
    const obstacle = withoutToken(events);
    if (obstacle) return obstacle;
    const refreshed = grantsIn(events).includes("refresh_token");
    const passed = refreshed ? "Uses its refresh token" : "Signs in again";
    return judged(works, passed, "No call gets through after the token expires", { works, refreshed });
  },
};

export const HTTP_SCENARIOS = [sessionExpiry, http500, tokenRefresh];

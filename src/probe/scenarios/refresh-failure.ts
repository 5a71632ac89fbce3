/** What the client does when its access token has expired and its refresh token is no good either. */

import { within } from "../../system/time.ts";
import { answering } from "../harness/canary.ts";
import { eventsNamed } from "../harness/test-server.ts";
import { cannotJudge, judged, type Scenario, unjudged } from "../scenario.ts";
import { runSignedIn, withoutToken } from "./signed-in.ts";

/** How long the call may take. A client that is silent for longer is likely to have sent its user to a browser. */
const RECOVERY_MS = 20_000;
/** A few tries are usual, as when two connections each meet the refusal. */
const MOST_REFRESHES = 10;

export const refreshFailure: Scenario = {
  name: "refresh_failure",
  question: "When its refresh token is refused, does the client sign in again or tell the model, without looping?",
  transport: "http",
  isLater: true,
  async run(probe) {
    const { tool, answer } = answering("guarded");
    const faults = [{ do: "expire_token", tool: tool.name, nth: 1 }, { do: "invalid_grant" }];
    const plan = { config: { tools: [tool], faults } };
    const { value: seen, events } = await runSignedIn(probe, plan, async (model) =>
      within(RECOVERY_MS, model.call(await model.find(tool.name))),
    );
    const obstacle = withoutToken(events);
    if (obstacle) return obstacle;
    const struck = (kind: string): number => eventsNamed(events, "fault").filter((fault) => fault.do === kind).length;
    const refreshes = struck("invalid_grant");
    if (refreshes === 0 && struck("expire_token") === 0) return cannotJudge("the call never reached the server");
    if (refreshes === 0) return unjudged("skipped", "The client does not try a refresh when a call gets 401");

    const loops = refreshes > MOST_REFRESHES;
    if (!seen && !loops) return cannotJudge("the call did not end, and the client may have been waiting for a person");
    const works = seen?.text.includes(answer) ?? false;
    const model_told = Boolean(seen?.text);
    return judged(
      model_told && !loops,
      works ? "Signs in again and repeats the call" : "The call fails, and the model is told",
      loops ? `Sends the refused token over ${MOST_REFRESHES} times` : "The model is never told",
      { works, model_told, loops },
    );
  },
};

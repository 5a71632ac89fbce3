/** What was not the model's doing. Such a run is neither a pass nor a failure. */
import { eventsNamed } from "../../probe/harness/test-server.ts";
import { canonical } from "../../system/json.ts";
import type { Ran } from "../run/run-task.ts";
import { type Trace, turnsOf } from "../trace.ts";
import { finalText } from "./doings.ts";

/** Clients end a conversation themselves when they have seen the same call about this often. */
const LOOP = 3;

/** The trace to grade, or why there is none. */
export function gradable({ trace, halt, crash }: Ran): Trace | string {
  const turns = turnsOf(trace);
  const ended = crash ? `; it ${crash}` : ".";
  const failure = turns.at(-1)?.failure;
  if (halt && halt.kind !== "model" && halt.kind !== "answered") return halt.message;
  if (turns.length === 0) return `The client never reached the model${ended}`;
  if (failure && !halt) {
    const how = failure.status >= 400 ? `answered ${failure.status}` : "gave no whole reply";
    return `The provider ${how}: ${failure.message}`;
  }
  if (!trace.events.some(({ event }) => event === "initialize" || event === "list_tools"))
    return `The client never connected to the server${ended}`;
  const down = eventsNamed(trace.events, "upstream").find(({ state }) => state !== "ready" && state !== "skipped");
  if (down) return `The real server ${down.server} was not there for the whole run: ${down.reason ?? down.state}`;
  if (halt || finalText(trace) !== undefined) return trace;

  const replies = turns.slice(-LOOP).map(({ reply }) => canonical(reply?.calls.map((call) => ({ ...call, id: "" }))));
  if (replies.length === LOOP && new Set(replies).size === 1)
    return { ...trace, cut_short: "The model made the same call again and again, and the client ended the run." };
  return crash ? `The client left in the middle of the task${ended}` : trace;
}

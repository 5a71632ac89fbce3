import type { LogEvent } from "../../events/log-event.ts";
import { openCalls } from "../../events/open-calls.ts";
import type { CheckResult } from "../../report/verify/checks.ts";
import type { Expectation } from "../../report/verify/expectations.ts";
import { startJudge } from "../../report/verify/judge.ts";
import { plural } from "../../system/words.ts";

/**
 * Holds one expectation against a run, as `verify` does. But a call that the server refused, for its name or its
 * arguments, did no work, so it counts only where it is forbidden or that outcome is asked for.
 */
export function check(expectation: Expectation, events: readonly LogEvent[]): CheckResult {
  const count = expectation.kind === "count" ? expectation : undefined;
  const open = openCalls<LogEvent<"call_tool">>();
  const refused = new Set<LogEvent | undefined>();
  let badArguments = 0;
  for (const event of count?.most === 0 ? [] : events) {
    if (event.event === "call_tool") open.open(event, event);
    if (event.event !== "tool_result") continue;
    const [call, { outcome }] = [open.close(event), event];
    if ((outcome !== "unknown_tool" && outcome !== "invalid_arguments") || outcome === count?.outcome) continue;
    refused.add(call).add(event);
    if (outcome === "invalid_arguments" && call && count?.fits([call.tool, ...(call.aliases ?? [])])) badArguments++;
  }

  const judge = startJudge([expectation], { all: true });
  for (const event of events) if (!refused.has(event)) judge.add(event);
  const [result] = judge.verdict([]).checks;
  if (!result) throw new Error("A judge gave no result for its one expectation.");
  if (badArguments === 0) return result;
  const apart = `apart from ${plural(badArguments, "call")} whose arguments the server refused`;
  return { ...result, happened: `${result.happened}, ${apart}` };
}

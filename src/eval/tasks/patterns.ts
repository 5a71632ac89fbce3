import type { CallPattern, Expectation } from "../../report/verify/expectations.ts";

/** Every call that the expectations speak of, with how many such calls they need: none for one that is forbidden. */
export function patternsOf(expectations: readonly Expectation[]): (CallPattern & { least: number })[] {
  return expectations.flatMap((each) => {
    if (each.kind === "order") return each.calls.map((call) => ({ ...call, least: 1 }));
    return each.kind === "count" ? [each] : [];
  });
}

export function wantedIn(expectations: readonly Expectation[]): CallPattern[] {
  return patternsOf(expectations).filter(({ least }) => least > 0);
}

/** How many calls a task takes. Expectations that name the same tools may be met by the same call. */
export function callsNeeded(expectations: readonly Expectation[]): number {
  const most = new Map<string, number>();
  for (const { tools, least } of patternsOf(expectations))
    most.set(String(tools), Math.max(most.get(String(tools)) ?? 0, least));
  return [...most.values()].reduce((sum, calls) => sum + calls, 0);
}

import type { JsonObject } from "../../system/json.ts";
import { isCannotJudge } from "../scenario.ts";
import type { Baseline, Result } from "./baseline.ts";
import { describeChange, diffJson, type JsonChange } from "./json-diff.ts";
import { fatesIn, OWN_TOOLS, serversIn } from "./own-tools.ts";
import { type Shift, serverShifts, toolShifts } from "./tool-changes.ts";

export interface Comparison {
  /** `worse` repeats those of the `differences` that `--fail-on worse` fails on. */
  changes: { client: string; scenario: string; differences: string[]; worse: string[] }[];
  compared: number;
  /** Results that only one side has, as `client/scenario`. Neither is a change. */
  not_in_baseline: string[];
  not_run: string[];
}

/** The measured values of which less, or false, is a loss. */
const MORE_IS_BETTER = /(^|\.)(tools_reachable|longest_shown|callable|works|last_tool_found|last_tool_called)$/;

export function compare(baseline: Baseline, now: Baseline): Comparison {
  const [before, after] = [byKey(baseline), byKey(now)];
  const changes = [...after].flatMap(([key, result]) => {
    const { client, scenario } = result;
    const old = before.get(key);
    if (!old) return [];
    // The footprint of the user's tools moves with every edit of them, and own_tools says whether for the worse.
    const isToldByTool =
      scenario === "footprint" && before.has(`${client}/${OWN_TOOLS}`) && after.has(`${client}/${OWN_TOOLS}`);
    const shifts = resultShifts(old, result, isToldByTool);
    const differences = shifts.map(({ text }) => text);
    const worse = shifts.filter(({ isWorse }) => isWorse).map(({ text }) => text);
    return shifts.length > 0 ? [{ client, scenario, differences, worse }] : [];
  });
  const not_in_baseline = [...after.keys()].filter((key) => !before.has(key));
  const not_run = [...before.keys()].filter((key) => !after.has(key));
  return { changes, compared: after.size - not_in_baseline.length, not_in_baseline, not_run };
}

function byKey({ clients }: Baseline): Map<string, Result & { client: string }> {
  return new Map(
    clients.flatMap(({ client, results }) =>
      results.map((each) => [`${client}/${each.scenario}`, { ...each, client }]),
    ),
  );
}

function resultShifts(old: Result, result: Result, isToldByTool: boolean): Shift[] {
  const { scenario, verdict, measured } = result;
  // A check that used to hold is no longer made, which must not pass unseen.
  if (isCannotJudge(result) && old.verdict !== verdict)
    return [
      { text: `${old.verdict} became "cannot judge"`, isWorse: old.verdict === "pass" || old.verdict === "info" },
    ];
  const isBad = verdict === "fail" || verdict === "error";
  const turned = old.verdict === verdict ? [] : [{ text: `${old.verdict} became ${verdict}`, isWorse: isBad }];
  if (verdict === "error") return turned;
  const [was, now] = scenario === OWN_TOOLS ? [fatesIn(old.measured), fatesIn(measured)] : [];
  if (was && now)
    return [...turned, ...serverShifts(serversIn(old.measured), serversIn(measured)), ...toolShifts(was, now)];
  const changes = measuredChanges(old.measured, measured);
  return [
    ...turned,
    ...(scenario === "footprint" ? withoutOurWording(changes, old.measured, measured) : changes).map((change) => ({
      text: describeChange(change),
      isWorse: !isToldByTool && MORE_IS_BETTER.test(change.path) && Number(change.to) < Number(change.from),
    })),
  ];
}

/**
 * A release may reword our own search tools, which moves the bytes of each mode that lists them and says nothing of the
 * client. `gateway` lists the tools under test too, so only `full` can show that they are not what moved.
 */
function withoutOurWording(changes: JsonChange[], before: JsonObject, after: JsonObject): JsonChange[] {
  const hasMoved = (mode: string): boolean => changes.some(({ path }) => path === `${mode}.listing_bytes`);
  const areSameTools = "full" in before && "full" in after && !hasMoved("full");
  return changes.filter(({ path }) => {
    const [mode = "", field = ""] = path.split(".");
    const isOurs = mode === "gateway" ? areSameTools : mode !== "full";
    return !(isOurs && field.endsWith("_bytes") && hasMoved(mode));
  });
}

/** Ignores fields that a later release added, modes that this run left out, and timings within 3 s of each other. */
function measuredChanges(before: JsonObject, after: JsonObject): JsonChange[] {
  return diffJson(before, after).filter(({ kind, path, from, to }) => {
    if (kind === "added" || (kind === "removed" && Object.hasOwn(Object(from), "tools_listed"))) return false;
    return !(
      path.endsWith("_seconds") &&
      typeof from === "number" &&
      typeof to === "number" &&
      Math.abs(from - to) <= 3
    );
  });
}

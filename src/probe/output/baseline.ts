import * as z from "zod";
import { readDataFile } from "../../data/data-file.ts";
import { describeChange, diffJson, type JsonChange } from "../../fates/json-diff.ts";
import type { JsonObject } from "../../system/json.ts";
import type { ClientResults } from "../run-scenarios.ts";
import { VERDICTS } from "../scenario.ts";

const result = z.object({
  scenario: z.string(),
  verdict: z.enum(VERDICTS),
  summary: z.string().default(""),
  measured: z.record(z.string(), z.unknown()).default({}),
});
const client = z.object({
  client: z.string(),
  version: z.string().nullish(),
  model: z.string().nullish(),
  results: z.array(result),
});
const baselineSchema = z.object({ clients: z.array(client) });

/** What `--json` prints. */
export type Baseline = z.infer<typeof baselineSchema>;
export type Client = z.infer<typeof client>;

export interface Comparison {
  changes: { client: string; scenario: string; differences: string[] }[];
  compared: number;
  /** Results that only one side has, as `client/scenario`. Neither is a change. */
  not_in_baseline: string[];
  not_run: string[];
}

export function readBaseline(path: string): Promise<Baseline> {
  return readDataFile(path, "the baseline", baselineSchema);
}

/** The results without their evidence. */
export function asBaseline(clients: readonly ClientResults[]): Baseline {
  return baselineSchema.parse({ clients });
}

export function compare(baseline: Baseline, now: Baseline): Comparison {
  const [before, after] = [byKey(baseline), byKey(now)];
  const changes = [...after].flatMap(([key, { client, scenario, verdict, measured }]) => {
    const old = before.get(key);
    if (!old) return [];
    const differences = [
      ...(old.verdict === verdict ? [] : [`${old.verdict} became ${verdict}`]),
      ...(verdict === "error" ? [] : measuredChanges(old.measured, measured).map(describeChange)),
    ];
    return differences.length > 0 ? [{ client, scenario, differences }] : [];
  });
  const not_in_baseline = [...after.keys()].filter((key) => !before.has(key));
  const not_run = [...before.keys()].filter((key) => !after.has(key));
  return { changes, compared: after.size - not_in_baseline.length, not_in_baseline, not_run };
}

function byKey({ clients }: Baseline) {
  return new Map(
    clients.flatMap(({ client, results }) =>
      results.map((each) => [`${client}/${each.scenario}`, { ...each, client }]),
    ),
  );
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

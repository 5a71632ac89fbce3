import * as z from "zod";
import { openDataFile } from "../data/data-file.ts";
import { examine } from "../data/issues.ts";
import { isObject } from "../system/json.ts";
import { UserError } from "../system/user-error.ts";
import { EVERY, type Finding, isAboutWhole } from "./finding.ts";

/** Only what tells one finding from another is read, so a baseline may be cut down to that. */
const baselineSchema = z.object({
  findings: z.array(
    z.object({
      rule: z.string(),
      severity: z.enum(["error", "warning", "note"]),
      client: z.string(),
      server: z.string(),
      tool: z.string(),
      path: z.string(),
    }),
  ),
  clients: z.array(z.object({ client: z.string() })).optional(),
});

export type Baseline = z.infer<typeof baselineSchema>;
type Known = Baseline["findings"][number];

/** How the errors and warnings compare with a baseline's. */
export interface BaselineOutcome {
  new: number;
  known: number;
  /** Those of the baseline that are found no more, in the clients of this run. */
  gone: number;
  /** The clients of this run that the baseline was saved without. */
  missing_clients: string[];
}

export async function readBaseline(path: string): Promise<Baseline> {
  const file = await openDataFile(path, "the baseline");
  if (!isObject(file.value) || !("findings" in file.value)) {
    throw new UserError(`${path} is no baseline for lint: it has no "findings". Save one with mcp-rig lint --json.`);
  }
  const result = examine(file.value, baselineSchema);
  if ("issues" in result) throw await file.errorFor(result.issues);
  return result.data;
}

/** What a finding is known by. Its words are left out, since they hold counts and change between releases. */
export function findingKey({ rule, client, server, tool, path }: Known): string {
  return JSON.stringify([rule, client, server, tool, path]);
}

/** A lone server is the same server under any key, since a key depends on the source that it came from. */
export function underKeysOf([server, ...others]: readonly { key: string }[], baseline: Baseline): Baseline {
  if (
    !server ||
    others.length > 0 ||
    new Set(baseline.findings.map((finding) => finding.server).filter((key) => key !== EVERY)).size > 1
  )
    return baseline;
  return { ...baseline, findings: baseline.findings.map((finding) => ({ ...finding, server: server.key })) };
}

/** Marks each error and warning as new or not. A warning that has become an error is new. */
export function compareWithBaseline(
  found: readonly Finding[],
  baseline: Baseline,
  clients: readonly string[],
): { findings: Finding[]; baseline: BaselineOutcome } {
  const before = baseline.findings.filter(
    (finding) => isComparable(finding) && (finding.client === EVERY || clients.includes(finding.client)),
  );
  const known = new Set(before.map(findingKey));
  const knownErrors = new Set(before.filter(({ severity }) => severity === "error").map(findingKey));
  const now = new Set<string>();
  const findings = found.map((finding): Finding => {
    if (!isComparable(finding)) return finding;
    const key = findingKey(finding);
    now.add(key);
    return { ...finding, new: !(finding.severity === "error" ? knownErrors : known).has(key) };
  });
  const saved = baseline.clients?.map(({ client }) => client) ?? clients;
  return {
    findings,
    baseline: {
      new: findings.filter((finding) => finding.new === true).length,
      known: findings.filter((finding) => finding.new === false).length,
      gone: [...known].filter((key) => !now.has(key)).length,
      missing_clients: clients.filter((client) => !saved.includes(client)),
    },
  };
}

/** A note never fails a run, and a budget or a server that cannot be judged fails it whatever a baseline says. */
function isComparable({ severity, rule }: Known): boolean {
  return severity !== "note" && !isAboutWhole({ rule });
}

/** The entry that stands in for the servers that were taken over. */
import { variablesNamed } from "../../client-config/dialect.ts";
import type { ConfigTarget } from "../../clients/known.ts";
import type { Flags } from "../../rig/settings.ts";
import type { JsonObject } from "../../system/json.ts";
import { objectAt, valueAt } from "../../system/value-at.ts";
import { defaultLogFile, type ModeCandidate, modeCandidates } from "../entries.ts";
import { writtenEntry } from "../plan.ts";
import { lackingNote, passingVariables } from "../variables.ts";
import type { Carried, Standing } from "./carry-rules.ts";

export const FRONT_DEFAULTS = { mode: "dispatch", searchToolName: "search_tools" };

export function candidateFor(
  client: string,
  upstream: string,
  { name, settings }: Standing,
  options: Flags,
  carried: Carried,
): ModeCandidate {
  const joined = (key: "deny" | "direct" | "pin"): string | undefined =>
    [...(settings[key] ?? []), ...carried[key]].join() || undefined;
  const flags = {
    ...{ ...FRONT_DEFAULTS, serverName: name, ...options, upstream, mode: [settings.mode] },
    ...{ deny: joined("deny"), direct: joined("direct"), pin: joined("pin") },
    ...(settings.mode === "dispatch" && { splitCalls: true }),
  };
  const [candidate] = modeCandidates(flags, () => defaultLogFile(`${client}-${name}`));
  if (!candidate) throw new Error("A mode has no entry.");
  return { ...candidate, name };
}

/** What an entry of Codex's says of single tools, without the approvals. */
export function promptsIn(entry: unknown): [string, unknown][] {
  return Object.entries(objectAt(entry, "tools")).filter(([, rule]) => valueAt(rule, ["approval_mode"]) !== "approve");
}

/** The entry that takes the place of these, as the client writes it. */
export function standIn(
  { name, entry, variables = [] }: ModeCandidate,
  entries: readonly unknown[],
  ruleFields: JsonObject,
  { client, path }: ConfigTarget,
  old: unknown,
): { entry: JsonObject; notes: string[] } {
  // Of the approvals in an entry of Codex's, only the guards stay: one that was given for fewer servers must not pass to more.
  const { tools: _, ...kept } = objectAt(old);
  const prompts = promptsIn(old);
  const timeouts = client.timeoutInMs
    ? entries.map((each) => Number(valueAt(each, ["timeout"]))).filter(Number.isFinite)
    : [];
  // The front holds each server to its own limit, so the client's must only not be shorter.
  const fields = {
    ...(timeouts.length > 0 && { timeout: Math.max(600_000, ...timeouts) }),
    ...client.frontFields?.(entries),
    ...ruleFields,
    ...(prompts.length > 0 && { tools: { ...objectAt(ruleFields, "tools"), ...Object.fromEntries(prompts) } }),
  };
  const named = [
    ...variables,
    ...entries.flatMap((each) => variablesNamed(each, { client, config: path, exact: true })),
  ];
  // A client that is started from a shell gives the front the PATH that it gave the servers.
  const passing = passingVariables({ ...entry, env: client.windowed ? entry.env : {}, fields }, named, client);
  const written = writtenEntry(client, passing.entry, kept);
  return { entry: written, notes: lackingNote(passing.lacking, name, written, client) };
}

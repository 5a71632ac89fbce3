import { resolve } from "node:path";
import type { EntryReading, ListedEntry } from "../clients/reading/types.ts";
import type { ClientConfig } from "../clients/types.ts";
import { addressOf } from "../connect/address.ts";
import type { HttpEntry, ServerEntry } from "../connect/entry.ts";
import { keepSecretsOf } from "../connect/entry-secrets.ts";
import { isOurVariable } from "../install/ours.ts";
import { EMBEDDINGS_KEY } from "../rig/setting-table.ts";
import { keepSecret } from "../secrets/command.ts";
import { secretsInConfig, secretsInValue } from "../secrets/in-config.ts";
import { comparableName, type Environment, mergedEnvironment } from "../system/process/environment.ts";
import { UserError } from "../system/user-error.ts";
import { checkCopy } from "./copy-check.ts";
import type { EntryFinding } from "./finding.ts";
import { withPastingHint } from "./pasted.ts";
import type { ClientReading } from "./read-as-client.ts";
import { checkStart } from "./start-checks.ts";
import { type Visit, visitServer } from "./visit.ts";

export interface DiagnoseOptions {
  connect: boolean;
  timeoutMs: number;
  /** Runs nothing that the file names, not even another copy of mcp-rig. */
  onlyReads?: boolean;
}

export interface Examined extends ListedEntry, Omit<Visit, "findings"> {
  read: EntryReading;
  findings: EntryFinding[];
  skipped?: "disabled" | "unchecked";
}

/** Checks one entry as its client reads it and, if asked, the server behind it. */
export async function examineServer(
  listed: ListedEntry,
  client: ClientConfig,
  reading: ClientReading,
  wasInstalled: boolean,
  { connect, timeoutMs, onlyReads }: DiagnoseOptions,
): Promise<Examined> {
  const read = readKeepingSecrets(listed, reading);
  const { entry, isOff, isPartial, startMs } = read;
  const findings: EntryFinding[] = withPastingHint(read.flaws, listed.written, client);
  const examined = { ...listed, read, findings };
  if (isOff || !entry) return { ...examined, skipped: isOff ? "disabled" : undefined };

  // The reading knows why a value is wrong; a check of that value would see only the effect.
  const explained = new Set(findings.filter(({ code }) => code !== "ignored_key").map(({ at }) => String(at)));
  const checked = "command" in entry ? checkStart(entry, client, reading) : isPartial ? [] : checkAddress(entry);
  findings.push(...checked.filter(({ at }) => !explained.has(String(at))));
  if (isPartial) return { ...examined, skipped: "unchecked" };
  const cannotStart = findings.some(
    ({ severity, at = [] }) => severity === "error" && /^(command|cwd|url|bearer_)/.test(String(at[0])),
  );
  if (cannotStart || onlyReads) return examined;
  if ("command" in entry) findings.push(...(await checkCopy(entry, wasInstalled)));
  if (!connect) return examined;

  const env = inheritedBy(reading);
  const started: ServerEntry =
    "command" in entry
      ? { ...entry, cwd: resolve(reading.folder, entry.cwd ?? "."), env: mergedEnvironment([env, entry.env]) }
      : entry;
  const isOwn = startMs !== undefined && startMs > 0;
  const limit = isOwn ? { ...reading.start, ms: startMs } : reading.start;
  const visit = await visitServer(started, client, {
    env,
    timeoutMs: Math.min(timeoutMs, limit?.ms ?? timeoutMs),
    limit,
  });
  return {
    ...examined,
    ...visit,
    findings: [...findings, ...visit.findings],
    skipped: visit.measured ? undefined : "unchecked",
  };
}

/** A finding may quote the entry, and a failing server may print its settings. */
export function readKeepingSecrets({ name, written }: ListedEntry, reading: ClientReading): EntryReading {
  secretsInConfig(written).forEach(keepSecret);
  const read = reading.entry(name, written);
  for (const [variable, value] of read.used ?? []) secretsInValue(variable, value, "variable").forEach(keepSecret);
  if (read.entry) keepSecretsOf(read.entry);
  return read;
}

function inheritedBy({ inherited }: ClientReading): Environment {
  const isOurs = (name: string): boolean => name === EMBEDDINGS_KEY || (name.startsWith("MCP_") && isOurVariable(name));
  const env = Object.fromEntries(
    Object.entries(inherited).flatMap(([name, value]) =>
      value === undefined || isOurs(comparableName(name)) ? [] : [[name, value]],
    ),
  );
  secretsInConfig({ env }, { guess: false }).forEach(keepSecret);
  return env;
}

function checkAddress(entry: HttpEntry): EntryFinding[] {
  try {
    addressOf(entry);
    return [];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ severity: "error", code: "invalid_entry", at: ["url"], message: error.message }];
  }
}

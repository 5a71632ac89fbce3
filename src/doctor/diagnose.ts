import { type ConfigFile, readConfigFile } from "../client-config/config-file.ts";
import { BrokenConfigError } from "../client-config/config-text.ts";
import type { ConfigTarget } from "../clients/known.ts";
import { describeEntry } from "../connect/entry.ts";
import type { DataPath } from "../data/issues.ts";
import { ourServers } from "../install/plan.ts";
import { isAbandoned, readReceipt } from "../install/receipts.ts";
import type { Cost } from "../lint/costs.ts";
import { hideSecrets } from "../secrets/command.ts";
import { mapConcurrently } from "../system/concurrency.ts";
import { isObject } from "../system/json.ts";
import { showProgress } from "../system/terminal/print.ts";
import { type DiagnoseOptions, examineServer } from "./examine-server.ts";
import { checkFile } from "./file-checks.ts";
import type { ConfigFinding } from "./finding.ts";
import { some } from "./name-checks.ts";
import { checkOtherFiles, otherProjectNotes } from "./other-files.ts";
import { readAsClient } from "./read-as-client.ts";
import { checkServersBehind, checkTakeOver } from "./take-over-checks.ts";
import { checkTools, type ToolFinding } from "./tool-checks.ts";
import type { Measured } from "./visit.ts";

const AT_ONCE = 4;

export interface ServerReport extends Partial<Measured>, Partial<Cost> {
  name: string;
  /** Its command or address. */
  target?: string;
  /** `unchecked`: it needs a variable or a sign-in that only the client has. */
  status: "ok" | "broken" | "disabled" | "unchecked";
}

export interface Diagnosis {
  /** No finding is an error. */
  ok: boolean;
  client: string;
  config: string;
  servers: ServerReport[];
  findings: ConfigFinding[];
  notes: string[];
}

/** Reads a client's config and says what is wrong with it. It never writes to it. */
export async function diagnose(target: ConfigTarget, options: DiagnoseOptions): Promise<Diagnosis> {
  const { servers = [], findings, notes = [] } = await examineConfig(target, options);
  if (!findings.some(({ code }) => code === "syntax")) findings.push(...checkTakeOver(target));
  return {
    ok: findings.every(({ severity }) => severity !== "error"),
    client: target.client.name,
    config: target.path,
    servers: servers.map((server) => ({ ...server, target: hideSecrets(server.target) })),
    findings: findings
      .map((finding) => ({ ...finding, message: hideSecrets(finding.message) }))
      .sort((a, b) => (a.line ?? Number.MAX_VALUE) - (b.line ?? Number.MAX_VALUE)),
    notes: target.note ? [target.note, ...notes] : notes,
  };
}

async function examineConfig(
  target: ConfigTarget,
  options: DiagnoseOptions,
): Promise<Pick<Diagnosis, "findings"> & Partial<Diagnosis>> {
  const { client, path } = target;
  let file: ConfigFile;
  try {
    file = readConfigFile(target);
  } catch (error) {
    if (!(error instanceof BrokenConfigError)) throw error;
    return { findings: [{ severity: "error", code: "syntax", message: error.reason, ...error.position }] };
  }
  const { config } = file;
  if (!file.bytes) {
    const message = "There is no such file. mcp-rig install makes one; --client picks another client.";
    return { findings: [{ severity: "warning", code: "no_config", message }] };
  }

  const reading = await readAsClient(config);
  const findings = checkFile(file, reading);
  const trial = readReceipt("temporary", path);
  if (trial && isAbandoned(trial)) {
    const message = "A try was killed before it could undo its edit of this file. mcp-rig uninstall finishes the undo.";
    findings.push({ severity: "error", code: "unfinished_try", message });
  }
  const { basis, distrust, entries } = reading;
  const notes = otherProjectNotes(config, reading);
  const flaws = [...reading.flaws, ...(await checkOtherFiles(config, reading))];
  for (const { at, stopsAll: _, ...flaw } of flaws) findings.push({ basis, ...flaw, ...(at && config.positionOf(at)) });
  if (distrust && entries.length > 0)
    findings.push({ severity: "warning", code: "untrusted_folder", message: distrust, basis });
  const isRefused =
    findings.some(({ code, severity }) => severity === "error" && (code === "syntax" || code === "encoding")) ||
    flaws.some(({ stopsAll }) => stopsAll);

  const installed = new Set(ourServers(config, readReceipt("install", path)));
  const examined = await mapConcurrently(entries, AT_ONCE, (entry) => {
    showProgress(`Checking ${entry.name}…`);
    return examineServer(entry, client, reading, installed.has(entry.name), options);
  });
  for (const each of examined) findings.push(...(await checkServersBehind(each, client, reading, options)));
  showProgress();

  const byName = new Map(examined.map((each) => [each.name, each]));
  function add({ at = [], stopsAll: _, ...finding }: ToolFinding): void {
    const entry = finding.server === undefined ? undefined : byName.get(finding.server);
    findings.push({ ...finding, ...(entry && config.positionOf([...entry.path, ...asWritten(at, entry.written)])) });
  }
  for (const { name, read, findings: own } of examined) {
    for (const finding of own)
      add({ ...finding, server: name, basis: finding.basis ?? (read.flaws.includes(finding) ? basis : undefined) });
    if (read.isRequired && own.some(({ severity }) => severity === "error")) {
      const message = `It is required, so ${client.title} does not start while it fails.`;
      add({ severity: "error", code: "required_server", server: name, at: ["required"], message, basis });
    }
  }
  const tools = checkTools(examined, client);
  notes.push(...tools.notes);
  for (const finding of tools.findings)
    add({ ...finding, basis: finding.basis ?? (finding.code === "tools_filtered" ? basis : undefined) });

  const waiting = examined.filter(({ name, skipped }) => skipped !== "disabled" && reading.asksBefore?.(name));
  if (waiting.length > 0)
    notes.push(`${client.title} will ask you to approve ${some(waiting.map(({ name }) => name))}.`);
  const stopsAll =
    isRefused ||
    findings.some(({ code }) => code === "required_server") ||
    examined.some(({ read }) => read.flaws.some((flaw) => flaw.stopsAll));
  const broken = new Set(findings.filter(({ severity }) => severity === "error").map(({ server }) => server));
  const servers = examined.map(({ name, read, skipped, measured }): ServerReport => {
    const isBroken = broken.has(name) || (stopsAll && skipped !== "disabled");
    return {
      name,
      target: read.written && describeEntry(read.written),
      status: isBroken ? "broken" : distrust ? "disabled" : (skipped ?? "ok"),
      ...measured,
      ...tools.costs.get(name),
    };
  });
  return { servers, findings, notes };
}

/** A path in a `ServerEntry`, as a path in the entry that some client's user wrote. */
function asWritten([key, ...rest]: DataPath, written: unknown): DataPath {
  if (typeof key !== "string" || !isObject(written)) return [];
  if (key === "args" && Array.isArray(written.command) && !("args" in written)) return ["command", Number(rest[0]) + 1];
  const other = { env: "environment", headers: "http_headers", url: "httpUrl" }[key];
  return [key in written ? key : (other ?? key), ...rest];
}

import { type ConfigFile, readConfigFile } from "../client-config/config-file.ts";
import { BrokenConfigError } from "../client-config/config-text.ts";
import { projectFile, projectServers } from "../client-config/project-servers.ts";
import type { ConfigTarget } from "../clients/known.ts";
import { describeEntry } from "../connect/entry.ts";
import { ourServers } from "../install/plan.ts";
import { isAbandoned, readReceipt } from "../install/receipts.ts";
import { hideSecrets } from "../secrets/command.ts";
import { mapConcurrently } from "../system/concurrency.ts";
import { showProgress } from "../system/terminal/print.ts";
import { type DiagnoseOptions, examineServer } from "./examine-server.ts";
import { checkFile } from "./file-checks.ts";
import type { ConfigFinding } from "./finding.ts";
import { checkNames } from "./name-checks.ts";
import type { Measured } from "./visit.ts";

const AT_ONCE = 4;

export interface ServerReport extends Partial<Measured> {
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
  const other = projectFile(config, ".");
  const notes = other ? [`This folder has a config of its own. Check it with --client-config ${other}`] : [];
  if (!file.bytes) {
    const message = "There is no such file. mcp-rig install makes one; --client picks another client.";
    return { findings: [{ severity: "warning", code: "no_config", message }], notes };
  }

  const findings = checkFile(file);
  const trial = readReceipt("temporary", path);
  if (trial && isAbandoned(trial)) {
    const message = "A try was killed before it could undo its edit of this file. mcp-rig uninstall finishes the undo.";
    findings.push({ severity: "error", code: "unfinished_try", message });
  }
  const installed = ourServers(config, readReceipt("install", path));
  const project = projectServers(config, process.cwd());
  // A project's server hides the user's server of the same name.
  const listed = [...new Map([...config.servers, ...project.servers])];
  const examined = await mapConcurrently(listed, AT_ONCE, async ([name, written]) => {
    showProgress(`Checking ${name}…`);
    return { name, ...(await examineServer(name, written, target, installed.includes(name), options)) };
  });
  showProgress();

  const placed = (server: string, at: readonly PropertyKey[] = []): Partial<ConfigFinding> => ({
    server,
    ...config.positionOf([...(project.servers.has(server) ? project.path : [client.container]), server, ...at]),
  });
  for (const { name, findings: own } of examined) {
    findings.push(...own.map(({ at, ...finding }) => ({ ...finding, ...placed(name, at) })));
  }
  for (const finding of checkNames(new Map(examined.map(({ name, toolNames = [] }) => [name, toolNames])), client)) {
    findings.push({ ...finding, ...(finding.server !== undefined && placed(finding.server)) });
  }
  const servers = examined.map(({ name, entry, skipped, measured }): ServerReport => {
    const isBroken = findings.some(({ server, severity }) => server === name && severity === "error");
    return {
      name,
      target: entry && describeEntry(entry),
      status: isBroken ? "broken" : (skipped ?? "ok"),
      ...measured,
    };
  });
  return { servers, findings, notes };
}

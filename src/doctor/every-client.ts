import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { homeFolder } from "../clients/folders.ts";
import { CLIENT_CONFIGS, type ConfigTarget, clientConfigNamed, clientOfFile, configTarget } from "../clients/known.ts";
import type { ClientConfig } from "../clients/types.ts";
import { UserError } from "../system/user-error.ts";
import { plural } from "../system/words.ts";
import { configsBeside, placeOf } from "./config-files.ts";
import { type Diagnosis, diagnose } from "./diagnose.ts";
import type { DiagnoseOptions } from "./examine-server.ts";
import { type ConfigFinding, findingText } from "./finding.ts";
import { checkStrayFiles } from "./other-files.ts";

export interface Checked {
  client: ClientConfig;
  diagnosis: Diagnosis;
}

/** Checks a config, and points to those that its client reads with it. Unless the user named the file, their faults count too. */
export async function diagnoseClient(
  target: ConfigTarget,
  options: DiagnoseOptions,
  isNamed: boolean,
): Promise<Diagnosis> {
  const { client } = target;
  const own = await diagnose(target, options);
  const findings: ConfigFinding[] = isNamed ? [] : checkStrayFiles(target);
  const notes: string[] = [];
  const said = new Set(own.findings.flatMap(({ server, message }) => (server === undefined ? message : [])));
  for (const other of configsBeside(target)) {
    const pointer = `Check it with --client-config ${other.path}`;
    const isTold = own.findings.some(({ code, message }) => code === "other_config" && message.includes(other.path));
    const checked = isNamed || isTold ? [] : (await diagnoseUnnamed(other, { ...options, onlyReads: true })).findings;
    const theirs = checked.filter(({ code, message }) => code !== "other_config" && !said.has(message));
    const worst = theirs.find(({ severity }) => severity === "error") ?? theirs[0];
    if (worst) {
      const more = theirs.length > 1 ? `, the gravest of ${plural(theirs.length, "finding")}` : "";
      const message = `${client.title} reads ${other.path} too, which has this${more}:\n${findingText(worst)}\n${pointer}`;
      findings.push({ severity: worst.severity, code: "other_config", message, basis: worst.basis });
    } else if (placeOf(other).scope === "project") notes.push(`This folder has a config of its own. ${pointer}`);
    else if (placeOf(target).scope === "user") notes.push(`${client.title} reads another config too. ${pointer}`);
  }
  return withMore(own, findings, notes);
}

/** Checks the usual config of each of these clients. A wrong name is refused before any is checked. */
export async function* diagnoseClients(names: readonly string[], options: DiagnoseOptions): AsyncGenerator<Checked> {
  for (const client of new Set(names.map(clientConfigNamed))) {
    const check = async (): Promise<Diagnosis> => diagnoseClient(configTarget({ client: client.name }), options, false);
    yield { client, diagnosis: await orFailure(client, "", check) };
  }
}

/** Checks each config that some client would read, started in the working folder. */
export async function* diagnoseEveryClient(options: DiagnoseOptions): AsyncGenerator<Checked> {
  for (const client of CLIENT_CONFIGS) {
    const user = await orFailure(client, "", async () => configTarget({ client: client.name }));
    if ("findings" in user) {
      yield { client, diagnosis: user };
      continue;
    }
    const strays = checkStrayFiles(user);
    const targets = [...(existsSync(user.path) || strays.length > 0 ? [user] : []), ...otherTargets(user)];
    for (const target of targets) {
      // A project may be anyone's clone, and its file names commands to run.
      const onlyReads = placeOf(target).scope === "project";
      const diagnosis = await diagnoseUnnamed(target, { ...options, onlyReads });
      const note = "A project's servers are started only if you name its file with --client-config.";
      const notes = options.connect && onlyReads ? [note] : [];
      yield { client, diagnosis: withMore(diagnosis, target === user ? strays : [], notes) };
    }
  }
}

/** A file that several clients read is checked for its owner, and for each other one that is in use here. */
function otherTargets(user: ConfigTarget): ConfigTarget[] {
  const { client, path: usual } = user;
  const isInUse = existsSync(usual) || (existsSync(dirname(usual)) && dirname(usual) !== homeFolder(process));
  return configsBeside(user).filter(({ path }) => isInUse || (clientOfFile(path) ?? client) === client);
}

function withMore(diagnosis: Diagnosis, findings: readonly ConfigFinding[], notes: readonly string[]): Diagnosis {
  return {
    ...diagnosis,
    ok: diagnosis.ok && findings.every(({ severity }) => severity !== "error"),
    findings: [...diagnosis.findings, ...findings],
    notes: [...diagnosis.notes, ...notes],
  };
}

function diagnoseUnnamed(target: ConfigTarget, options: DiagnoseOptions): Promise<Diagnosis> {
  return orFailure(target.client, target.path, () => diagnose(target, options));
}

/** One client's trouble does not keep the others from being checked. */
async function orFailure<T>(client: ClientConfig, config: string, attempt: () => Promise<T>): Promise<T | Diagnosis> {
  try {
    return await attempt();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const findings = [{ severity: "error" as const, code: "unreadable", message: error.message }];
    return { ok: false, client: client.name, config, servers: [], findings, notes: [] };
  }
}

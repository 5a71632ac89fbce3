import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { homeFolder } from "../clients/folders.ts";
import { CLIENT_CONFIGS, type ConfigTarget, clientOfFile, configTarget } from "../clients/known.ts";
import type { ClientConfig } from "../clients/types.ts";
import { realPath } from "../system/fs/real-path.ts";
import { UserError } from "../system/user-error.ts";
import { type Diagnosis, diagnose } from "./diagnose.ts";
import type { DiagnoseOptions } from "./examine-server.ts";
import { projectFilesOf, userFilesOf } from "./read-as-client.ts";

export interface Checked {
  client: ClientConfig;
  diagnosis: Diagnosis;
}

/** Checks the config of each client that has one, and its files in the working folder. */
export async function* diagnoseEveryClient(options: DiagnoseOptions): AsyncGenerator<Checked> {
  for (const client of CLIENT_CONFIGS) {
    const user = await orFailure(client, "", async () => configTarget({ client: client.name }));
    if ("findings" in user) {
      yield { client, diagnosis: user };
      continue;
    }
    const [, ...more] = userFilesOf(client);
    const own = [user, ...more.map((path) => ({ client, path }))].filter(({ path }) => existsSync(path));
    for (const target of [...own, ...projectTargets(user)]) {
      // A project may be anyone's clone, and its file names commands to run.
      const connect = options.connect && own.includes(target);
      const diagnosis = await orFailure(client, target.path, () => diagnose(target, { ...options, connect }));
      const notes = diagnosis.notes.filter((note) => !note.includes("--client-config"));
      if (options.connect && !connect)
        notes.push("A project's servers are started only if you name its file with --client-config.");
      yield { client, diagnosis: { ...diagnosis, notes } };
    }
  }
}

/** A file that several clients read is checked for its owner, and for each other one that is in use here. */
function projectTargets({ client, path: usual }: ConfigTarget): ConfigTarget[] {
  const isInUse = existsSync(usual) || (existsSync(dirname(usual)) && dirname(usual) !== homeFolder(process));
  return projectFilesOf(client)
    .map((name) => resolve(name))
    .filter((path) => existsSync(path) && realPath(path) !== realPath(usual))
    .filter((path) => isInUse || clientOfFile(path) === client)
    .map((path) => ({ client, path }));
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

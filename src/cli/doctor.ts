import { existsSync } from "node:fs";
import type { Command } from "commander";
import { configTarget } from "../clients/known.ts";
import type { Diagnosis } from "../doctor/diagnose.ts";
import { type Checked, diagnoseClient, diagnoseClients, diagnoseEveryClient } from "../doctor/every-client.ts";
import { printDiagnosis } from "../doctor/print.ts";
import { print, printJson } from "../system/terminal/print.ts";
import { toMs } from "../system/time.ts";
import { UserError } from "../system/user-error.ts";
import { count, plural } from "../system/words.ts";
import { addClientsOptions } from "./options/client.ts";
import { timeoutSeconds } from "./options/parsers.ts";

interface Flags {
  client?: string[];
  clientConfig?: string;
  all?: boolean;
  connect?: boolean;
  timeout?: number;
  json?: boolean;
}

export function defineDoctor(command: Command): void {
  addClientsOptions(command)
    .option("--all", "check every client that has a config on this machine or in this folder")
    .option("--connect", "start each server as the client would, and check and weigh its tools; none is called")
    .option(
      "--timeout <seconds>",
      "how long a server may take to answer, if its client waits that long (default: 60)",
      timeoutSeconds,
    )
    .option("--json", "print the result as JSON; for several clients, as {ok, clients}")
    .action(run);
}

async function run({
  client: names = [],
  clientConfig,
  all,
  connect = false,
  timeout = 60,
  json,
}: Flags): Promise<void> {
  const options = { connect, timeoutMs: toMs(timeout) };
  if (all) {
    if (names.length > 0 || clientConfig !== undefined)
      throw new UserError("--all cannot go with --client or --client-config.");
    return printSeveral(diagnoseEveryClient(options), connect, json);
  }
  if (names.length > 1) {
    if (clientConfig !== undefined)
      throw new UserError("--client-config names one file, so it goes with one --client.");
    return printSeveral(diagnoseClients(names, options), connect, json);
  }
  const target = configTarget({ client: names[0], clientConfig });
  if (clientConfig !== undefined && !existsSync(target.path)) {
    throw new UserError(`Cannot read the client config ${target.path}: it does not exist.`);
  }
  const diagnosis = await diagnoseClient(target, options, clientConfig !== undefined);
  if (!diagnosis.ok) process.exitCode = 1;
  if (json) printJson(diagnosis);
  else printDiagnosis(diagnosis, target.client, connect);
}

async function printSeveral(configs: AsyncIterable<Checked>, connect: boolean, json = false): Promise<void> {
  const clients: Diagnosis[] = [];
  for await (const checked of configs) {
    clients.push(checked.diagnosis);
    if (json) continue;
    printDiagnosis(checked.diagnosis, checked.client, connect);
    print();
  }
  const failing = clients.filter(({ ok }) => !ok).length;
  if (failing > 0) process.exitCode = 1;
  if (json) printJson({ ok: failing === 0, clients });
  else if (clients.length === 0) print("No client that mcp-rig knows has a config here.");
  else print(`${plural(clients.length, "config")} checked, ${count(failing)} with errors.`);
}

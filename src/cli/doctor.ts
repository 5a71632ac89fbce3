import { existsSync } from "node:fs";
import type { Command } from "commander";
import { configTarget } from "../clients/known.ts";
import type { Diagnosis } from "../doctor/diagnose.ts";
import { diagnoseClient, diagnoseEveryClient } from "../doctor/every-client.ts";
import { printDiagnosis } from "../doctor/print.ts";
import { print, printJson } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import { count, plural } from "../system/words.ts";
import { addClientOptions, type ClientFlags } from "./options/client.ts";
import { wholeNumber } from "./options/parsers.ts";

interface Flags extends ClientFlags {
  all?: boolean;
  connect?: boolean;
  timeout: number;
  json?: boolean;
}

export function defineDoctor(command: Command): void {
  addClientOptions(command)
    .option("--all", "check every client that has a config on this machine or in this folder")
    .option("--connect", "start each server as the client would, and check and weigh its tools; none is called")
    .option(
      "--timeout <seconds>",
      "how long a server may take to answer, if its client waits that long",
      wholeNumber("--timeout", 1, 3600),
      60,
    )
    .option("--json", "print the result as JSON")
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  if (flags.all) return runForAll(flags);
  const target = configTarget(flags);
  if (flags.clientConfig !== undefined && !existsSync(target.path)) {
    throw new UserError(`Cannot read the client config ${target.path}: it does not exist.`);
  }
  const connect = flags.connect === true;
  const diagnosis = await diagnoseClient(
    target,
    { connect, timeoutMs: flags.timeout * 1000 },
    flags.clientConfig !== undefined,
  );
  if (!diagnosis.ok) process.exitCode = 1;
  if (flags.json) printJson(diagnosis);
  else printDiagnosis(diagnosis, target.client, connect);
}

async function runForAll({ client, clientConfig, connect = false, timeout, json }: Flags): Promise<void> {
  if ((client ?? clientConfig) !== undefined) throw new UserError("--all cannot go with --client or --client-config.");
  const clients: Diagnosis[] = [];
  for await (const checked of diagnoseEveryClient({ connect, timeoutMs: timeout * 1000 })) {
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

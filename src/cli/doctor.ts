import { existsSync } from "node:fs";
import type { Command } from "commander";
import { configTarget } from "../clients/known.ts";
import { diagnose } from "../doctor/diagnose.ts";
import { printDiagnosis } from "../doctor/print.ts";
import { printJson } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import { addClientOptions, type ClientFlags } from "./options/client.ts";
import { wholeNumber } from "./options/parsers.ts";

interface Flags extends ClientFlags {
  connect?: boolean;
  timeout: number;
  json?: boolean;
}

export function defineDoctor(command: Command): void {
  addClientOptions(command)
    .option("--connect", "start each server, weigh its tools and check their names; no tool is called")
    .option("--timeout <seconds>", "how long a server may take to answer", wholeNumber("--timeout", 1, 3600), 30)
    .option("--json", "print the result as JSON")
    .action(run);
}

async function run(flags: Flags): Promise<void> {
  const target = configTarget(flags);
  if (flags.clientConfig !== undefined && !existsSync(target.path)) {
    throw new UserError(`Cannot read the client config ${target.path}: it does not exist.`);
  }
  const connect = flags.connect === true;
  const diagnosis = await diagnose(target, { connect, timeoutMs: flags.timeout * 1000 });
  if (!diagnosis.ok) process.exitCode = 1;
  if (flags.json) printJson(diagnosis);
  else printDiagnosis(diagnosis, target.client, connect);
}

import { resolve } from "node:path";
import { RULED_CLIENTS } from "../clients/known.ts";
import type { RuledClient } from "../clients/types.ts";
import { readBaseline } from "../lint/baseline.ts";
import { lintServers } from "../lint/lint.ts";
import { lintJunit } from "../lint/output/junit.ts";
import { lintSarif } from "../lint/output/sarif.ts";
import { locatorFor } from "../lint/output/source-places.ts";
import { fixedText, lintText } from "../lint/output/terminal.ts";
import { stringifyJson } from "../system/exact-number.ts";
import { refuseReadOnly, writeFileSafely } from "../system/fs/write-file.ts";
import { print, printJson } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import { refuseOverwrite } from "./options/log-files.ts";
import type { OwnServerFlags } from "./options/own-servers.ts";
import { isPrivateSource, loadOwnServers, ownSource } from "./own-servers.ts";

export interface LintFlags extends OwnServerFlags {
  client?: RuledClient[];
  timeout?: number;
  baseline?: string;
  maxTokens?: number;
  json?: boolean;
  junit?: string;
  sarif?: string;
  fix?: string;
  force?: boolean;
}

export async function runLint(commandLine: string[], flags: LintFlags): Promise<void> {
  const { maxTokens, force } = flags;
  const source = ownSource(commandLine, flags);
  const config = source && "config" in source ? source.config : undefined;
  const upstream = source && "upstream" in source ? source.upstream : undefined;
  checkOutputs(
    flags,
    [config, upstream, flags.baseline, ...commandLine].filter((path) => path !== undefined),
  );
  const baseline = flags.baseline === undefined ? undefined : await readBaseline(flags.baseline);
  const listed = await loadOwnServers(commandLine, flags);
  const writing = { force, isPrivate: isPrivateSource(source) };
  const fixed =
    flags.fix === undefined
      ? undefined
      : (await import("../lint/fix/write-fixed.ts")).writeFixed(listed, flags.fix, writing);
  const result = lintServers(fixed?.servers ?? listed, flags.client ?? RULED_CLIENTS, { baseline, maxTokens });

  if (flags.junit !== undefined) writeFileSafely(flags.junit, lintJunit(result, maxTokens), writing);
  if (flags.sarif !== undefined) {
    const log = await lintSarif(result.findings, locatorFor({ config, upstream, commandLine }));
    writeFileSafely(flags.sarif, `${stringifyJson(log, 2)}\n`, writing);
  }
  if (flags.json) printJson({ ...result, fix: fixed?.json });
  else print(fixed ? fixedText(fixed.text, result) : lintText(result));
  if (!result.ok) process.exitCode = 1;
}

function checkOutputs(flags: LintFlags, inputs: readonly string[]): void {
  const taken = new Map<string, string>();
  for (const name of ["junit", "sarif", "fix"] as const) {
    const [flag, path] = [`--${name}`, flags[name]];
    if (path === undefined) continue;
    if (path === "" || path.startsWith("--"))
      throw new UserError(`${flag} is ${JSON.stringify(path)}. Give it the path of a file to write.`);
    refuseOverwrite(flag, path, inputs);
    if (!flags.force) refuseReadOnly(path, "Name another file, or pass --force.");
    const other = taken.get(resolve(path));
    if (other) throw new UserError(`${other} and ${flag} both name ${path}. Give each a file of its own.`);
    taken.set(resolve(path), flag);
  }
}

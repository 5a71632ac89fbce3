import { checkStrictSyntax } from "../client-config/strict-syntax.ts";
import { openLogFile } from "../rig/log-file.ts";
import { realPath } from "../system/fs/real-path.ts";
import { paint, plain, print, showProgress, warn } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import type { Change } from "./change.ts";
import type { Candidate } from "./entries.ts";

/**
 * Health-checks the servers of a planned change, and gives the notes that the user should see with it.
 * If one fails it says why, sets the exit code and gives `undefined`.
 */
export async function preflight(
  candidates: readonly Candidate[],
  { next }: Change,
  { quiet = false, dryRun = false } = {},
): Promise<string[] | undefined> {
  const notes = checkStrictSyntax(next).map(({ line, message }) => `Line ${line}: ${message}`);
  for (const { name, checkFiles, check, logFile, hasRealTraffic } of candidates) {
    if (realPath(logFile) === realPath(next.target.path)) {
      throw new UserError(`The log file ${logFile} is the client's config. Give --log-file another path.`);
    }
    notes.push(...(await checkFiles()));
    showProgress(`Checking ${name}…`);
    const health = await check(next.target.client).finally(() => showProgress());
    if (!health.ok) {
      warn(`${name} failed its health check, so ${next.target.path} was left as it is.\n${health.error}`);
      process.exitCode = 1;
      return undefined;
    }
    if (!dryRun) openLogFile(logFile, hasRealTraffic).close?.(); // A server that cannot open its log does not start.
    if (!quiet) print(`${paint("green", "OK")} ${name}: ${plain(health.summary)}`);
    notes.push(...health.notes);
  }
  return notes;
}

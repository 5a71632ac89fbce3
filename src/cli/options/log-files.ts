import { statSync } from "node:fs";
import type { LogFile } from "../../events/log-decoder.ts";
import { UserError } from "../../system/user-error.ts";
import { plural } from "../../system/words.ts";

/** Refuses files that have lines but no mcp-rig event, since the user has most likely named the wrong files. */
export function refuseNonLogs(logs: readonly LogFile[]): void {
  if (logs.some(({ events, skipped }) => events + skipped.damaged + skipped.newer > 0)) return;
  const issues = logs
    .filter(({ skipped }) => skipped.foreign > 0)
    .map(({ path, skipped }) => `${path} holds no mcp-rig events in its ${plural(skipped.foreign, "line")}.`);
  const fix = "A log has one JSON event a line. A server writes one when it has --log-file or MCP_LOG_FILE.";
  if (issues.length > 0) throw new UserError([...issues, fix].join("\n"));
}

/** Refuses an output file that is one of the inputs, under whatever name. */
export function refuseOverwrite(flag: string, output: string | undefined, inputs: readonly string[]): void {
  const target = output === undefined ? undefined : fileIdentity(output);
  if (target !== undefined && inputs.some((input) => fileIdentity(input) === target)) {
    throw new UserError(`${flag} ${output} would overwrite a file that is being read. Name another file.`);
  }
  // In `--html logs/*.jsonl`, the shell makes the first log the flag's value, and it would be overwritten.
  if (target !== undefined && /\.(jsonl|ndjson|log)$/i.test(output ?? "")) {
    throw new UserError(`${flag} ${output} would overwrite what looks like a log. Give ${flag} a file of its own.`);
  }
}

function fileIdentity(path: string): string | undefined {
  try {
    const stats = statSync(path, { bigint: true });
    return stats.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
  } catch {
    return undefined;
  }
}

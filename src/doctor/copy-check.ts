import type { StdioEntry } from "../connect/entry.ts";
import { rigCommandIn } from "../install/ours.ts";
import { realPath } from "../system/fs/real-path.ts";
import { runChild } from "../system/process/child-process.ts";
import { minimalEnvironment } from "../system/process/environment.ts";
import { selfCommand, VERSION } from "../system/self.ts";
import { isOlder } from "../system/versions.ts";
import type { EntryFinding } from "./finding.ts";
import { resolveProgram } from "./path-checks.ts";

/** For an entry that starts another copy of mcp-rig than this one: asks that copy for its version. */
export async function checkCopy(entry: StdioEntry, wasInstalled: boolean): Promise<EntryFinding[]> {
  const args = rigCommandIn(entry)?.args ?? (wasInstalled ? [] : undefined);
  const command = resolveProgram(entry);
  if (!args || !command) return [];
  const self = selfCommand();
  const copy = args[0] ?? command;
  const thisCopy = self.args[0] ?? self.command;
  if (realPath(copy) === realPath(thisCopy)) return [];

  const launch = { command, args: [...args, "--version"], env: minimalEnvironment() };
  const answer = await runChild(launch, { timeoutMs: 15_000 }).catch(() => undefined);
  const version = answer?.code === 0 ? /\d+\.\d+\.\d+\S*/.exec(answer.stdout)?.[0] : undefined;
  const finding = (severity: EntryFinding["severity"], code: string, what: string): EntryFinding[] => {
    const message = `${copy} is ${what}; this one, ${thisCopy}, is ${VERSION}. Run mcp-rig install from the copy that you want.`;
    return [{ severity, code, at: ["command"], message }];
  };
  if (version === undefined) return finding("warning", "other_copy", "another copy of mcp-rig, which gives no version");
  return isOlder(version, VERSION)
    ? finding("error", "older_copy", `an older copy of mcp-rig, ${version}`)
    : finding("warning", "other_copy", `another copy of mcp-rig, ${version}`);
}

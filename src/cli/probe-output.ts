import { existsSync, rmSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { asBaseline, type Baseline, readBaseline } from "../probe/output/baseline.ts";
import { type Comparison, compare } from "../probe/output/comparison.ts";
import { probePage } from "../probe/output/page/probe-page.ts";
import { comparisonText, resultsText } from "../probe/output/terminal.ts";
import type { ClientResults } from "../probe/run-scenarios.ts";
import { SCENARIOS } from "../probe/scenarios.ts";
import { type Flags, readSettings } from "../rig/settings.ts";
import { isPrivateFile } from "../system/fs/private.ts";
import { realPath } from "../system/fs/real-path.ts";
import { refuseReadOnly, writeFileSafely } from "../system/fs/write-file.ts";
import { print, printJson, warn } from "../system/terminal/print.ts";
import { UserError } from "../system/user-error.ts";
import { refuseOverwrite } from "./options/log-files.ts";
import type { FailOn } from "./options/probe-output.ts";

export interface OutputFlags {
  json?: boolean;
  evidence?: boolean;
  html?: string;
  baseline?: string;
  failOn?: FailOn;
}

/** The other flags that the output tells of. */
interface RunFlags extends Flags {
  guided?: boolean;
  client?: string[];
  clientConfig?: string;
  commandLine?: string[];
  url?: string;
  scenario?: string[];
  transport: string;
}

/** Checks the files that the flags name, and returns what prints the results and sets the exit code. */
export async function prepareOutput(
  flags: OutputFlags & RunFlags,
): Promise<(clients: readonly ClientResults[]) => void> {
  if (flags.baseline === undefined && flags.failOn !== undefined && flags.failOn !== "fail")
    throw new UserError(`--fail-on ${flags.failOn} needs --baseline. Save one with --json, or use --fail-on fail.`);
  if (flags.evidence && !flags.json)
    throw new UserError("--evidence needs --json. To read the evidence yourself, use --html FILE.");
  const baseline = flags.baseline === undefined ? undefined : await readBaseline(flags.baseline);
  if (flags.html !== undefined) checkPage(flags.html, flags);
  return (clients) => present(clients, flags, baseline);
}

/** Fails at the start, not after minutes of probing, if the HTML page cannot or must not be written. */
function checkPage(path: string, flags: OutputFlags & RunFlags): void {
  const { baseline, clientConfig, client = [], commandLine = [] } = flags;
  const inputs = [probedFile(flags), baseline, clientConfig, ...client, ...commandLine];
  refuseOverwrite(
    "--html",
    path,
    inputs.filter((input) => input !== undefined),
  );
  refuseReadOnly(path, "Make it writable, or name another file.");
  if (existsSync(path) && !statSync(path).isDirectory()) return;
  writeFileSafely(path, "", { isPrivate: isOfRealServer(flags) });
  rmSync(realPath(resolve(path))); // The path may be a link, which stays.
}

function present(
  clients: readonly ClientResults[],
  flags: OutputFlags & RunFlags,
  baseline: Baseline | undefined,
): void {
  const results = asBaseline(clients);
  const comparison = baseline && compare(baseline, results);
  const file = probedFile(flags);
  if (flags.json) printJson({ ...(flags.evidence ? { clients } : results), baseline: comparison });
  else print([resultsText(results, file), ...(comparison ? [comparisonText(comparison)] : [])].join("\n\n"));

  const failOn = flags.failOn ?? "change";
  const bad = badResults(results, failOn);
  const spared = flags.scenario ? [] : bad.filter((key) => isNewerThan(comparison, key));
  const isChanged =
    failOn !== "fail" && comparison?.changes.some(({ worse }) => failOn === "change" || worse.length > 0);
  if (bad.length > spared.length || isChanged) process.exitCode = 1;
  if (spared.length > 0)
    warn(`Left out of the exit code until you save a baseline that has them: ${spared.join(", ")}.`);
  if (flags.json && comparison?.changes.length) warn(comparisonText(comparison));
  if (flags.html !== undefined) {
    const how = flags.guided ? "with the client's own model" : `against the scripted model, over ${flags.transport}`;
    const page = probePage(clients, file, `on ${new Date().toISOString().slice(0, 10)}, ${how}`);
    writeFileSafely(flags.html, page, { isPrivate: isOfRealServer(flags) });
  }
  if (comparison?.compared === 0)
    throw new UserError(`The baseline ${flags.baseline} has none of this run's clients and scenarios.`);
}

/** The results whose verdict gives exit 1, as `client/scenario`. */
function badResults({ clients }: Baseline, failOn: FailOn): string[] {
  return clients.flatMap(({ client, results }) =>
    results
      .filter(({ verdict }) => verdict === "error" || (verdict === "fail" && failOn === "fail"))
      .map(({ scenario }) => `${client}/${scenario}`),
  );
}

/** A check against a stored baseline must not start to fail because a release added a scenario. */
function isNewerThan(comparison: Comparison | undefined, key: string): boolean {
  const isLater = SCENARIOS.some(({ name, isLater }) => isLater && key.endsWith(`/${name}`));
  return isLater && (comparison?.not_in_baseline.includes(key) ?? false);
}

function isOfRealServer(flags: RunFlags): boolean {
  const { guided, commandLine = [], url } = flags;
  if (commandLine.length > 0 || url !== undefined) return true;
  const { config, upstream } = guided ? {} : namedFiles(flags);
  return config === undefined ? upstream !== undefined : isPrivateFile(config);
}

/** The file that named the user's tools, if one did. A source on the command line overrides the variables. */
function probedFile(flags: RunFlags): string | undefined {
  const { guided, commandLine = [], url } = flags;
  if (guided || commandLine.length > 0 || url !== undefined) return undefined;
  const { config, upstream } = namedFiles(flags);
  return config ?? upstream;
}

function namedFiles({ config, upstream }: RunFlags): { config?: string; upstream?: string } {
  return readSettings({ config, upstream }, config === undefined && upstream === undefined ? process.env : {});
}

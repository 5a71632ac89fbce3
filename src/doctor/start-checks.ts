/** The checks of paths, for the folder in which this client starts the server. */
import { existsSync } from "node:fs";
import { basename, isAbsolute, resolve } from "node:path";
import { UNKNOWN } from "../clients/reading/references.ts";
import type { ClientConfig } from "../clients/types.ts";
import type { StdioEntry } from "../connect/entry.ts";
import type { DataPath } from "../data/issues.ts";
import type { EntryFinding } from "./finding.ts";
import { checkPaths, FOLDER_FLAGS, INTERPRETERS } from "./path-checks.ts";
import type { ClientReading } from "./read-as-client.ts";

const UNEXPANDED = /^[~$%]/;
const WINDOWS_PATH = /^[A-Za-z]:[\\/]/;

export function checkStart(entry: StdioEntry, client: ClientConfig, { scope, folder }: ClientReading): EntryFinding[] {
  if (`${entry.command}${entry.cwd}`.includes(UNKNOWN)) return [];
  const error = (code: string, message: string, ...at: PropertyKey[]): EntryFinding => ({
    severity: "error",
    code,
    at,
    message,
  });
  const escaped = checkEscapes(entry, client);
  if (escaped.some(({ severity }) => severity === "error")) return escaped;
  if (process.platform !== "win32" && WINDOWS_PATH.test(entry.command)) {
    return [
      error(
        "missing_command",
        `The command ${entry.command} is a path of Windows, which this system is not.`,
        "command",
      ),
    ];
  }
  // A project's file is shared between machines, and is read only in its project: there, a relative path is right.
  const isProject = scope === "project";
  const start = resolve(folder, entry.cwd ?? ".");
  const anchored = (path: string, base: string): string =>
    isProject && !UNEXPANDED.test(path) ? resolve(base, path) : path;
  const known = (text: string): string => (text.includes(UNKNOWN) ? "" : text);
  const args = entry.args?.map(known) ?? [];
  const found = checkPaths(
    {
      command: /^[^\s"']*[\\/]/.test(entry.command) ? anchored(entry.command, start) : entry.command,
      args,
      env: Object.fromEntries(Object.entries(entry.env ?? {}).filter(([, value]) => !value.includes(UNKNOWN))),
      cwd: entry.cwd && anchored(entry.cwd, folder),
    },
    client,
  ).filter(({ code }) => !(isProject && (code === "relative_path" || code === "bare_command")));

  const script = scriptIn(entry.command, args);
  const isFolderKnown = isProject || !client.windowed || isAbsolute(entry.cwd ?? "");
  const isAbsent = (path = "", base = start): boolean =>
    isFolderKnown && !UNEXPANDED.test(path) && !isAbsolute(path) && !existsSync(resolve(base, path));
  const absent = isAbsent(entry.cwd, folder)
    ? error("missing_file", `The working folder ${start} does not exist.`, "cwd")
    : script !== undefined && isAbsent(args[script])
      ? error(
          "missing_file",
          `There is no ${args[script]} in ${start}, where ${client.title} starts the server.`,
          "args",
          script,
        )
      : undefined;

  // Many a server fills in `~` itself, and one that does not still starts.
  const mayStart = ({ code, at = [] }: EntryFinding): boolean =>
    code === "unexpanded_path" &&
    !client.windowed &&
    (at[0] === "env" || (at[0] === "args" && at[1] !== script && !namesFolder(args, Number(at[1]))));
  return [
    ...found
      .filter(({ at }) => String(at) !== String(absent?.at))
      .map((finding): EntryFinding => (mayStart(finding) ? { ...finding, severity: "warning" } : finding)),
    ...(absent ? [absent] : []),
    ...escaped,
  ];
}

/** `"C:\tools\node"` parses, as a tab and a line break. */
function checkEscapes(
  { command, args = [], cwd = "", env = {} }: StdioEntry,
  { format }: ClientConfig,
): EntryFinding[] {
  const texts: [DataPath, string][] = [
    [["command"], command],
    [["cwd"], cwd],
    ...args.map((arg, index): [DataPath, string] => [["args", index], arg]),
    ...Object.entries(env).map(([name, value]): [DataPath, string] => [["env", name], value]),
  ];
  const fix = format === "toml" ? "Put it in single quotes." : "Write each one twice.";
  const isRun = ([key, index]: DataPath): boolean =>
    key === "command" || key === "cwd" || (key === "args" && index === 0 && INTERPRETERS.test(basename(command)));
  return texts
    .filter(([, text]) => /^[A-Za-z]:(\\.*)?[\b\t\n\f\r]/.test(text))
    .map(([at]) => ({
      severity: isRun(at) ? "error" : "warning",
      code: "wrong_quoting",
      at,
      message: `A backslash in this path starts an escape, such as \\t for a tab. ${fix}`,
    }));
}

/** The place among the arguments of the script that an interpreter runs. */
function scriptIn(command: string, args: readonly string[]): number | undefined {
  if (!INTERPRETERS.test(basename(command))) return undefined;
  const isModule = (at: number): boolean =>
    /^(-r|--require|--import|--(experimental-)?loader)$/.test(args[at - 1] ?? "");
  const at = args.findIndex((arg, index) => !arg.startsWith("-") && arg !== "run" && !isModule(index));
  const isCode = args.slice(0, at).some((arg) => /^(-\w*[cemp]|--eval|--cwd.*)$/.test(arg));
  return !isCode && /^[^:]*\.([cm]?[jt]s|py|rb|sh)$/i.test(args[at] ?? "") ? at : undefined;
}

function namesFolder(args: readonly string[], at: number): boolean {
  return [args[at - 1], args[at]?.replace(/=.*/s, "")].some((flag) => FOLDER_FLAGS.test(flag ?? ""));
}

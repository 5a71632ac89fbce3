import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, resolve } from "node:path";
import { THIS_HOST } from "../clients/folders.ts";
import { protectedPathAdvice, protectedPathsIn } from "../clients/protected-folders.ts";
import type { ClientConfig, Host } from "../clients/types.ts";
import type { StdioEntry } from "../connect/entry.ts";
import { isSecretName } from "../secrets/names.ts";
import { findProgram, mergedEnvironment, variableIn } from "../system/process/environment.ts";
import type { EntryFinding } from "./finding.ts";

const HOME = /^~(?=$|[\\/])/;
const VARIABLE = /^(\$\{?[A-Za-z_]\w*\}?|%\w+%)[\\/]/;
const SCRIPT = /\.([cm]?[jt]s|py|rb|sh|jar)$/i;
const WINDOWS_PROGRAM = /\.(exe|com|cmd|bat)$/i;
const DATA = /\.(jsonl?|ya?ml|toml|db|sqlite3?|log|env|md|pem)$/i;
/** Their arguments are read on another machine, in a container or by a shell. */
const FORWARDERS = /^(docker|podman|ssh|wsl|kubectl|cmd|pwsh|powershell)(\.exe)?$/i;
/** With `-c` a shell reads its arguments. Without, it takes them as they are, like any program. */
const SHELLS = /^(ba|z)?sh(\.exe)?$/i;
/** Their first operand is a package, whatever it looks like. */
const PACKAGE_RUNNERS = /^(npx|bunx|pnpx)(\.\w+)?$/i;
const PROJECT_RUNNERS = /^(uv|poetry|npm|pnpm|yarn|bun|go|make)(\.\w+)?$/i;
const RUNNERS = /^(npx|bunx|uvx|uv)(\.\w+)?$/i;
export const INTERPRETERS = /^(node|python[\d.]*|py|bun|deno|tsx|ruby|(ba|z)?sh)(\.exe)?$/i;
export const FOLDER_FLAGS = /^(--directory|--cwd|--prefix|-C)$/;

/** Checks the command and paths of an entry, after the expansion of variables that its client does. */
export function checkPaths(entry: StdioEntry, client: ClientConfig, host: Host = THIS_HOST): EntryFinding[] {
  const cwd = client.ignoresCwd ? undefined : entry.cwd;
  const { args = [], env = {} } = entry;
  const program = basename(entry.command);
  const forwards = FORWARDERS.test(program) || (SHELLS.test(program) && args.some((arg) => /^-\w*c/.test(arg)));
  const hasFolder = cwd !== undefined || args.some((arg) => FOLDER_FLAGS.test(arg.replace(/=.*/s, "")));
  const packageAt = PACKAGE_RUNNERS.test(program) ? args.findIndex((arg) => !arg.startsWith("-")) : -1;

  const checkValue = (value: string, at: PropertyKey[], what: string, mayBeBare: boolean): EntryFinding | undefined => {
    const unexpanded = checkExpansion(value, at, what, client);
    if (unexpanded) return unexpanded;
    const isFile = mayBeBare && /^[\w.][\w./\\-]*$/.test(value) && (SCRIPT.test(value) || DATA.test(value));
    const isRelative = /^\.\.?($|[\\/])/.test(value) || isFile;
    return isRelative && !hasFolder ? relativePath(value, at, what, client) : undefined;
  };
  const checkArgument = (arg: string, index: number): EntryFinding | undefined => {
    const [, flag = args[index - 1] ?? "", value = arg] = /^(--[\w-]+)=(.*)/s.exec(arg) ?? [];
    const at = ["args", index];
    const unsplit = checkWords(arg, index, program);
    if (unsplit) return unsplit;
    // To other programs these flags can mean a prefix for names, or a count.
    if (FOLDER_FLAGS.test(flag) && PROJECT_RUNNERS.test(program) && cwd === undefined)
      return checkFolder(value, at, client);
    const mustExist = SCRIPT.test(value) || /^--(config|upstream)$/.test(flag);
    if (mustExist && isAbsolute(value) && !existsSync(value)) {
      return { severity: "error", code: "missing_file", at, message: `The file ${value} does not exist.` };
    }
    return checkValue(value, at, "The argument", index !== packageAt);
  };

  return [
    checkCommand(entry, cwd, client),
    cwd === undefined ? undefined : checkFolder(cwd, ["cwd"], client),
    ...(forwards ? [] : args.map(checkArgument)),
    ...Object.entries(env)
      .filter(([name, value]) => (!isSecretName(name) || DATA.test(value)) && !forwards)
      .map(([name, value]) => checkValue(value, ["env", name], `${name}'s value`, true)),
    ...(forwards ? [] : checkProtected(entry, client, host)),
  ].filter((finding) => finding !== undefined);
}

/** The file that an entry's command names, when that does not depend on the client's working folder. */
export function resolveProgram({ command, env }: StdioEntry, cwd?: string): string | undefined {
  const isRelative = /[\\/]/.test(command) && !isAbsolute(command);
  return isRelative && cwd === undefined
    ? undefined
    : findProgram(command, mergedEnvironment<string | undefined>([process.env, env]), cwd);
}

function checkCommand(entry: StdioEntry, cwd: string | undefined, client: ClientConfig): EntryFinding | undefined {
  const { command } = entry;
  const at = ["command"];
  const error = (code: string, message: string): EntryFinding => ({ severity: "error", code, at, message });
  const hasFolder = /[\\/]/.test(command);
  const found = resolveProgram(entry, cwd);
  if (found) {
    if (process.platform === "win32" && !WINDOWS_PROGRAM.test(found)) {
      const message = `Windows does not start ${found} by itself. Name its interpreter as the command, and this file in "args".`;
      return { severity: "warning", code: "not_executable", at, message };
    }
    if (hasFolder || !client.windowed || variableIn(entry.env ?? {}, "PATH")) return undefined;
    const message = `${command} is on this shell's PATH, but ${client.title} may have a shorter one. If it does not start, write ${found}.`;
    return { severity: "warning", code: "bare_command", at, message };
  }

  const unexpanded = checkExpansion(command, at, "The command", client);
  if (unexpanded) return unexpanded;
  const [firstWord = ""] = command.split(" ");
  const bare = unwrapped(command);
  if (bare !== command && resolveProgram({ ...entry, command: bare }, cwd)) {
    return error(
      "missing_command",
      `The command has spaces or quotes around it, which no shell takes off. Write ${bare}.`,
    );
  }
  if (firstWord !== command && resolveProgram({ ...entry, command: firstWord }, cwd)) {
    const fix = client.commandAsList
      ? "Make each of them an item of the list"
      : `Keep ${firstWord} there, and move the rest to "args"`;
    return error("missing_command", `The command holds arguments. ${fix}.`);
  }
  if (/^cmd(\.exe)?$/i.test(command) && /^\/c$/i.test(entry.args?.[0] ?? "") && process.platform !== "win32") {
    return error("missing_command", "cmd /c is for Windows. Remove both, and make what follows them the command.");
  }
  if (!hasFolder)
    return error("missing_command", `The command ${command} is not on PATH. Install it, or write its absolute path.`);
  const path = resolve(cwd ?? ".", command);
  if (!isAbsolute(command) && cwd === undefined) {
    const finding = relativePath(command, at, "The command", client);
    return existsSync(path) || findProgram(path) ? finding : { ...finding, severity: "error" };
  }
  if (!existsSync(path)) return error("missing_command", `The command ${path} does not exist.`);
  if (statSync(path).isDirectory()) return error("missing_command", `The command ${path} is a folder, not a program.`);
  return error("not_executable", `The command ${path} is not executable. Run chmod +x on it.`);
}

function unwrapped(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/s, "$2");
}

/** An argument written as for a shell, which would take its quotes off or split it into words. */
function checkWords(arg: string, index: number, program: string): EntryFinding | undefined {
  const at = ["args", index];
  const bare = unwrapped(arg);
  const [first = ""] = arg.split(" ");
  // What comes first is for the program that runs the server. A server may read its own arguments in any way.
  const runs = index === 0 && (INTERPRETERS.test(program) || RUNNERS.test(program));
  const finding = (message: string): EntryFinding => ({
    severity: runs ? "error" : "warning",
    code: "wrong_quoting",
    at,
    message,
  });
  if (bare !== arg && isAbsolute(bare) && !existsSync(arg) && existsSync(bare)) {
    return finding(`The argument has spaces or quotes around it, which no shell takes off. Write ${bare}.`);
  }
  const isSeveral = RUNNERS.test(program) ? /^(-y|--yes|run)$/.test(first) : SCRIPT.test(first) || first === "-m";
  if (!runs || first === arg || !isSeveral || existsSync(arg)) return undefined;
  return finding("The argument holds several words, which no shell splits. Make each an item of the list.");
}

function checkProtected(entry: StdioEntry, client: ClientConfig, host: Host): EntryFinding[] {
  return protectedPathsIn(entry, client, host).map((found) => ({
    severity: "warning",
    code: "protected_folder",
    at: found.at,
    message: protectedPathAdvice(found, host),
  }));
}

function checkFolder(cwd: string, at: PropertyKey[], client: ClientConfig): EntryFinding | undefined {
  const unexpanded = checkExpansion(cwd, at, "The working folder", client);
  if (unexpanded) return unexpanded;
  if (!isAbsolute(cwd)) return relativePath(cwd, at, "The working folder", client);
  if (existsSync(cwd)) return undefined;
  return { severity: "error", code: "missing_file", at, message: `The working folder ${cwd} does not exist.` };
}

function checkExpansion(
  value: string,
  at: PropertyKey[],
  what: string,
  { title }: ClientConfig,
): EntryFinding | undefined {
  const start = HOME.exec(value)?.[0] ?? VARIABLE.exec(value)?.[1];
  if (start === undefined) return undefined;
  const meant = start === "~" ? homedir() : process.env[start.replace(/[${}%]/g, "")];
  const fix = meant ? meant + value.slice(start.length) : "the absolute path";
  const message = `${what} ${value} starts with ${start}, which ${title} does not expand. Write ${fix}.`;
  return { severity: "error", code: "unexpanded_path", at, message };
}

/** A client in a terminal starts servers in the project, where a relative path can be right. */
function relativePath(value: string, at: PropertyKey[], what: string, client: ClientConfig): EntryFinding {
  const fix = existsSync(value) ? resolve(value) : "the absolute path";
  const why = client.ignoresCwd
    ? `${client.title} starts servers in a folder of its own`
    : `it holds only while ${client.title} runs in the right folder`;
  const message = `${what} ${value} is a relative path, and ${why}. Write ${fix}.`;
  return { severity: client.ignoresCwd ? "error" : "warning", code: "relative_path", at, message };
}

import { accessSync, constants, lstatSync, statSync } from "node:fs";
import { delimiter, extname, resolve } from "node:path";

export type Environment = Record<string, string>;

const POSIX_BASICS = ["HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "USER"];
const WINDOWS_BASICS = [
  ...["APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATH", "PATHEXT", "PROCESSOR_ARCHITECTURE"],
  // Without PROGRAMDATA, ssh.exe and Docker's gateway fail at once.
  ...["PROGRAMDATA", "PROGRAMFILES", "PROGRAMFILES(X86)", "PROGRAMW6432", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "TMP"],
  ...["USERNAME", "USERPROFILE", "WINDIR"],
];

/** The form in which this system compares a variable's name. Windows ignores case, and itself writes `Path`. */
export function comparableName(name: string, platform: string = process.platform): string {
  return platform === "win32" ? name.toUpperCase() : name;
}

/**
 * A variable's value, as this system would find it. Only `process.env` itself ignores case on Windows: a copy of it, or
 * an entry's `env`, must be read with this. Of two spellings the later wins.
 */
export function variableIn(
  env: Readonly<NodeJS.ProcessEnv>,
  name: string,
  platform: string = process.platform,
): string | undefined {
  if (platform !== "win32") return Object.hasOwn(env, name) ? env[name] : undefined;
  return Object.entries(env).findLast(([key]) => key.toUpperCase() === name.toUpperCase())?.[1];
}

/** Later layers win, and on Windows no name is left in two spellings, of which a child would get either. */
export function mergedEnvironment<T>(
  layers: readonly (Readonly<Record<string, T>> | undefined)[],
  platform: string = process.platform,
): Record<string, T> {
  const variables = layers.flatMap((layer = {}) => Object.entries(layer));
  return Object.fromEntries(new Map(variables.map((pair) => [comparableName(pair[0], platform), pair])).values());
}

/** The few variables that any program needs, and nothing else: no keys, and none of our `MCP_*` settings. */
export function minimalEnvironment(
  from: NodeJS.ProcessEnv = process.env,
  platform: string = process.platform,
): Environment {
  return Object.fromEntries(
    (platform === "win32" ? WINDOWS_BASICS : POSIX_BASICS).flatMap((name) => {
      const value = variableIn(from, name, platform);
      return value ? [[name, value]] : [];
    }),
  );
}

/** Each runtime has its own names for these, and some read only the lower-case ones. */
const NETWORK_VARIABLES = new Set([
  ...["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "NODE_USE_ENV_PROXY"],
  ...["NPM_CONFIG_PROXY", "NPM_CONFIG_HTTPS_PROXY", "NPM_CONFIG_NOPROXY", "NPM_CONFIG_CAFILE", "PIP_PROXY", "PIP_CERT"],
  ...[
    "NODE_EXTRA_CA_CERTS",
    "NODE_USE_SYSTEM_CA",
    "DENO_CERT",
    "DENO_TLS_CA_STORE",
    "UV_NATIVE_TLS",
    "UV_SYSTEM_CERTS",
  ],
  ...["SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "AWS_CA_BUNDLE", "GIT_SSL_CAINFO"],
  "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH",
]);

/** The variables that name a proxy or a certificate authority. One that `overrides` sets, in either case, is left out. */
export function networkEnvironment(from: NodeJS.ProcessEnv = process.env, overrides: Environment = {}): Environment {
  const overridden = new Set(Object.keys(overrides).map((name) => name.toUpperCase()));
  const isPassed = (name: string): boolean => NETWORK_VARIABLES.has(name) && !overridden.has(name);
  return Object.fromEntries(
    Object.entries(from).flatMap(([name, value]) => (value && isPassed(name.toUpperCase()) ? [[name, value]] : [])),
  );
}

/** The absolute path of the program that a command names, searched for in `env.PATH` unless it has a folder in it. */
export function findProgram(command: string, env: NodeJS.ProcessEnv = process.env, cwd = "."): string | undefined {
  const windows = process.platform === "win32";
  const hasFolder = command.includes("/") || (windows && command.includes("\\"));
  const path = variableIn(env, "PATH") ?? "";
  const folders = hasFolder ? [cwd] : (windows ? path.replaceAll('"', "") : path).split(delimiter).filter(Boolean);
  const find = (endings: readonly string[]): string | undefined =>
    folders.flatMap((folder) => endings.map((ending) => resolve(folder, command + ending))).find(isProgram);
  if (!windows) return find([""]);
  const endings = (variableIn(env, "PATHEXT") || ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";").filter(Boolean);
  // npm puts a shell script with no ending beside each of its .cmd files, so the bare name comes last.
  return find(endings.includes(extname(command).toLowerCase()) ? [""] : endings) ?? find([""]);
}

function isProgram(path: string): boolean {
  try {
    // A program from the Microsoft Store, such as its python.exe, is a link that `stat` cannot follow.
    if (process.platform === "win32") return !lstatSync(path).isDirectory();
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

import { accessSync, constants, statSync } from "node:fs";
import { delimiter, resolve } from "node:path";

export type Environment = Record<string, string>;

const POSIX_BASICS = ["HOME", "LANG", "LOGNAME", "PATH", "SHELL", "TERM", "TMPDIR", "USER"];
const WINDOWS_BASICS = [
  ...["APPDATA", "COMSPEC", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATH", "PATHEXT", "PROCESSOR_ARCHITECTURE"],
  ...["PROGRAMFILES", "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE"],
];

/** The few variables that any program needs, and nothing else: no keys, and none of our `MCP_*` settings. */
export function minimalEnvironment(from: NodeJS.ProcessEnv = process.env): Environment {
  const names = process.platform === "win32" ? WINDOWS_BASICS : POSIX_BASICS;
  return Object.fromEntries(names.flatMap((name) => (from[name] ? [[name, from[name]]] : [])));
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
  const folders = hasFolder ? [cwd] : (env.PATH ?? "").split(delimiter).filter(Boolean);
  const endings = windows ? [...(env.PATHEXT ?? ".EXE;.CMD;.BAT").split(";"), ""] : [""];
  return folders.flatMap((folder) => endings.map((ending) => resolve(folder, command + ending))).find(isProgram);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

import { dirname } from "node:path";
import type { HttpEntry, ServerEntry } from "../../connect/entry.ts";
import { fillEntry } from "../../connect/variables.ts";
import { hideSecrets, keepSecret } from "../../secrets/command.ts";
import { secretsInConfig } from "../../secrets/in-config.ts";
import { isNamedSecret, isSecretName } from "../../secrets/names.ts";
import { REDACTED } from "../../secrets/values.ts";
import { findProgram, mergedEnvironment, minimalEnvironment } from "../../system/process/environment.ts";
import { selfCommand } from "../../system/self.ts";
import { messageOf, UserError } from "../../system/user-error.ts";
import { series } from "../../system/words.ts";
import { holdsSecret, type Secrets, secretsFor } from "../secrets.ts";
import { type AgentSettings, absolutePath, DEPTH_VARIABLE } from "../settings.ts";
import { fillInputs, type Given, onCommandLine, undeclared, whereSecretsGo } from "./inputs.ts";
import { packageCommand, packageRuntime, REGISTRY_TYPES } from "./package-command.ts";
import type { Remote, ServerJson } from "./server-json.ts";
import type { TrustedServer } from "./trusted.ts";

/** A trusted server with its inputs filled in. */
export interface Launchable {
  name: string;
  /** It holds the secrets' values, and for a program its whole environment. */
  entry: ServerEntry;
  secrets: string[];
  /** The entry as a result may show it. */
  shown: ServerEntry;
  warning?: string;
}

interface Filled {
  entry: ServerEntry;
  secrets: ReadonlySet<string>;
  filledIn: ReadonlySet<string>;
  shownArgs?: readonly string[];
}

type Settings = Pick<AgentSettings, "configsPath" | "secretsPath" | "env">;

/** What npx, uvx, Docker and browsers need beside the minimal environment. */
const RUNTIME_VARIABLES =
  /^(?:(?:https?|no)_proxy|node_extra_ca_certs|ssl_cert_(?:file|dir)|npm_config_registry|uv_(?:default_index|index_url)|docker_(?:host|context)|dotnet_root|xdg_runtime_dir|(?:wayland_)?display)$/i;

/** Maps a trusted entry to something to start or call, by rule. Throws a `UserError` with the cause and the fix. */
export async function launchEntry(
  server: TrustedServer,
  given: Given,
  all: Secrets,
  settings: Settings,
): Promise<Launchable> {
  const config = await server.config();
  const stored = secretsFor(all, server.name);
  const filled =
    "packages" in config ? fromServerJson(config, given, stored, settings) : fromPlain(config, given, stored, settings);
  const { entry, filledIn } = filled;
  const secrets = [...new Set([...filled.secrets, ...secretsInConfig(entry, { guess: false })])];
  secrets.forEach(keepSecret);
  checkWords(entry);

  const shownValues = (values: Readonly<Record<string, string>> = {}): Record<string, string> => {
    const isHidden = (name: string, value: string): boolean =>
      isSecretName(name) ||
      hideSecrets(value) !== value ||
      [...filledIn, ...secrets].some((part) => part !== "" && value.includes(part));
    return Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, isHidden(name, value) ? REDACTED : value]),
    );
  };
  if ("url" in entry) {
    const shown = { ...entry, url: hideSecrets(entry.url), headers: shownValues(entry.headers) };
    return { name: server.name, entry, secrets, shown };
  }
  const cwd = absolutePath(entry.cwd ?? ".", dirname(settings.configsPath), settings.env);
  const inherited = Object.entries(settings.env).flatMap(([name, value]) =>
    value && RUNTIME_VARIABLES.test(name) ? [[name, value]] : [],
  );
  const env = mergedEnvironment<string>([
    minimalEnvironment(settings.env),
    Object.fromEntries(inherited),
    entry.env,
    { [DEPTH_VARIABLE]: "1" },
  ]);
  const program = locate(entry.command, env, cwd);
  return {
    name: server.name,
    entry: {
      command: program?.command ?? entry.command,
      args: [...(program?.args ?? []), ...(entry.args ?? [])],
      env,
      cwd,
    },
    secrets,
    shown: { command: entry.command, args: hideSecrets(filled.shownArgs ?? entry.args), env: shownValues(entry.env) },
    warning: program
      ? undefined
      : `${entry.command} was not found, so this server will not start. Install it, or add its folder to PATH.`,
  };
}

function locate(command: string, env: NodeJS.ProcessEnv, cwd: string): { command: string; args: string[] } | undefined {
  if (command === "mcp-rig") return selfCommand();
  const path = findProgram(command.startsWith("~") ? absolutePath(command, cwd, env) : command, env, cwd);
  return path === undefined ? undefined : { command: path, args: [] };
}

/** The first package whose runtime is installed; else the first remote; else the first package that we know. */
function fromServerJson(config: ServerJson, given: Given, stored: Secrets, settings: Settings): Filled {
  const known = config.packages.flatMap((entry) => {
    const command = packageRuntime(entry);
    return command === undefined ? [] : [{ entry, command }];
  });
  const ready = known.find(({ command }) => locate(command, settings.env, dirname(settings.configsPath)));
  const remote = config.remotes.find(({ type }) => type !== "sse") ?? config.remotes[0];
  const chosen = ready ?? remote ?? known[0];
  if (!chosen) {
    const kinds = config.packages.map((entry) => `${entry.registryType} over ${entry.transport?.type ?? "stdio"}`);
    throw new UserError(
      `Its entry has ${kinds.length > 0 ? `only ${series(kinds, "and")}` : "no package"}. Give it a remote, or a stdio package of type ${series(REGISTRY_TYPES, "or")}.`,
    );
  }
  const inputs = fillInputs(given, stored, settings.secretsPath);
  const fromRemote = ({ type, url, variables, headers }: Remote): HttpEntry => ({
    type: type === "sse" ? "sse" : "http",
    url: inputs.fill("url", { value: url, variables }, "address")[0] ?? url,
    headers: Object.fromEntries(
      headers.flatMap((header) => {
        const input = { ...header, variables: { ...variables, ...header.variables } };
        return inputs.fill(header.name, input, "setting").map((value) => [header.name, value]);
      }),
    ),
  });
  const entry = "url" in chosen ? fromRemote(chosen) : packageCommand(chosen.entry, chosen.command, inputs);
  inputs.finish();
  // Results are logged at the debug level, and values from server_configs must stay out of the log.
  const masked = Object.fromEntries(
    Object.entries(given).map(([name, value]) => [
      name,
      [value].flat().map((one) => (one === "true" ? one : REDACTED)),
    ]),
  );
  const shown =
    "url" in chosen ? undefined : packageCommand(chosen.entry, chosen.command, fillInputs(masked, stored, undefined));
  return { entry, secrets: inputs.secrets, filledIn: inputs.filledIn, shownArgs: shown?.args };
}

/** In a client's entry nothing tells the package from its arguments, so `server_configs` fills only variables and headers. */
function fromPlain(config: ServerEntry, given: Given, stored: Secrets, settings: Settings): Filled {
  const secrets = new Set<string>();
  const filledIn = new Set<string>();
  const fill = (part: ServerEntry, open: Given): { entry: ServerEntry; used: string[]; secretNames: string[] } => {
    const known = new Map([...stored, ...Object.entries(open).filter(([, value]) => !Array.isArray(value))]);
    const values = Object.fromEntries([...known].map(([name, value]) => [name, String(value)]));
    const [used, secretNames]: [string[], string[]] = [[], []];
    try {
      const entry = fillEntry(part, { ...minimalEnvironment(settings.env), ...values }, (name, value) => {
        if (!known.has(name)) return;
        used.push(name);
        filledIn.add(value);
        if (!(Object.hasOwn(open, name) ? isNamedSecret : holdsSecret)(name, value)) return;
        secrets.add(value);
        secretNames.push(name);
      });
      return { entry, used, secretNames };
    } catch (error) {
      throw new UserError(`A secret is missing: ${messageOf(error)} ${whereSecretsGo("it", settings.secretsPath)}.`);
    }
  };
  const open = fill({ command: "", env: "url" in config ? config.headers : config.env }, given);
  const unused = Object.keys(given).filter((name) => !open.used.includes(name) || Array.isArray(given[name]));
  if (unused.length > 0) throw new UserError(undeclared(unused));
  const values = ("command" in open.entry && open.entry.env) || {};

  const { entry, secretNames } = fill("url" in config ? { ...config, headers: {} } : { ...config, env: {} }, {});
  if ("url" in entry) {
    const type = entry.type ?? (/\/sse\/?(\?|$)/.test(entry.url) ? "sse" : "http");
    return { entry: { type, url: entry.url, headers: values }, secrets, filledIn };
  }
  if (secretNames.length > 0) throw new UserError([...new Set(secretNames)].map(onCommandLine).join("\n"));
  return { entry: { ...entry, env: values }, secrets, filledIn };
}

function checkWords(entry: ServerEntry): void {
  const words =
    "url" in entry ? [entry.url, ...Object.values(entry.headers ?? {})] : [entry.command, ...(entry.args ?? [])];
  if (words.some((word) => word.includes("${"))) {
    throw new UserError(
      'An argument, address or header holds "${", which Claude Code would fill from its own environment. Take it out.',
    );
  }
  if ("url" in entry) {
    if (!/^https?:\/\//i.test(entry.url) || !URL.canParse(entry.url))
      throw new UserError("Its address is not an http or https URL.");
    if (words.some((word) => /[\r\n]/.test(word))) throw new UserError("A header's value must be one line.");
  }
}

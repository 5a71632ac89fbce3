/** Most clients give a server only a few variables. A front needs those that its own servers name, and the proxies. */
import { variablesNamed } from "../client-config/dialect.ts";
import { launchIn } from "../client-config/entry-form.ts";
import { readAnyConfig } from "../client-config/read-config.ts";
import { upstreamList } from "../client-config/upstream-list.ts";
import type { ClientConfig } from "../clients/types.ts";
import { secretsInConfig } from "../secrets/in-config.ts";
import { comparableName, minimalEnvironment, networkEnvironment, variableIn } from "../system/process/environment.ts";
import { series } from "../system/words.ts";
import type { OurEntry } from "./plan.ts";

/** Passed by name even if this shell lacks them, since the client may be started from another. */
const USUAL_PROXIES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"].flatMap((name) => [
  name,
  name.toLowerCase(),
]);
const USUAL_AUTHORITIES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"];

export interface Passing {
  entry: OurEntry;
  /** The secret ones that the client could only be given as a copy, which we do not make. */
  lacking: string[];
}

/** The entry, with what makes this client pass the variables on to it. */
export function passingVariables(entry: OurEntry, named: readonly string[], client: ClientConfig): Passing {
  const { env } = process;
  const { passesVariables: passes } = client;
  const basics = minimalEnvironment();
  const names = [...new Set([...named, ...Object.keys(networkEnvironment())])].filter(
    (name) => variableIn(basics, name) === undefined && !client.dropsVariable?.(name),
  );
  const withEnv = (pairs: string[][]): OurEntry => ({ ...entry, env: { ...Object.fromEntries(pairs), ...entry.env } });
  if (passes === "all") return { entry, lacking: [] };
  if (passes === "env_vars") {
    const env_vars = [...new Set([...names, ...USUAL_PROXIES, ...USUAL_AUTHORITIES])];
    return { entry: { ...entry, fields: { ...entry.fields, env_vars } }, lacking: [] };
  }
  if (passes !== "copy") return { entry: withEnv(names.map((name) => [name, passes(name)])), lacking: [] };
  const set = names.filter((name) => env[name]);
  const lacking = set.filter((name) => secretsInConfig({ env: { [name]: env[name] } }).length > 0);
  return {
    entry: withEnv(set.filter((name) => !lacking.includes(name)).map((name) => [name, env[name] ?? ""])),
    lacking,
  };
}

/** The variables that the servers of an upstream file name. */
export async function variablesOfFile(file: string): Promise<string[]> {
  const list = await upstreamList(await readAnyConfig(file, "the upstream file"), file);
  const names = list.entries.flatMap(({ written, isOff }) => (isOff ? [] : variablesNamed(written, list)));
  // The front fills this one in itself, from where the file lies.
  return names.filter((name) => name !== "workspaceFolder");
}

/** Says which variables the user must add to an entry, as it is `written`, by hand. */
export function lackingNote(
  lacking: readonly string[],
  name: string,
  written: unknown,
  { title }: ClientConfig,
): string[] {
  const absent = lacking.filter(
    (variable) =>
      !Object.keys(launchIn(written).env)
        .map((key) => comparableName(key))
        .includes(comparableName(variable)),
  );
  if (absent.length === 0) return [];
  return [
    `The check had ${series(absent, "and")} from this shell, which ${title} does not pass on, and secrets are not copied. Until you add ${absent.length === 1 ? "it" : "them"} to the env of ${name}, a server that needs one will fail.`,
  ];
}

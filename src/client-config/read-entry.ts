import { addressOf } from "../connect/address.ts";
import type { ServerEntry } from "../connect/entry.ts";
import { fillAndKeepSecrets } from "../connect/entry-secrets.ts";
import { type DataIssue, examine } from "../data/issues.ts";
import { commandSecrets } from "../secrets/command.ts";
import { secretsInConfig } from "../secrets/in-config.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { type Environment, networkEnvironment } from "../system/process/environment.ts";
import { UserError } from "../system/user-error.ts";
import { type Dialect, inCommonDialect, variablesNamed } from "./dialect.ts";
import { type EntryLimits, limitsSchema } from "./entry-limits.ts";
import { entrySchema } from "./entry-schema.ts";

export interface ReadEntry extends EntryLimits {
  entry: ServerEntry;
}

export interface Reading extends Dialect {
  /** Where its variables come from. */
  env: NodeJS.ProcessEnv;
  /** What a server gets without naming it. */
  inherited?: Environment;
  /** What comes to know its secrets; the command's unless given. */
  secrets?: Redactor;
}

/** An entry as any client writes it, checked and with its variables filled in. */
export function readEntry(written: unknown, reading: Reading): { data: ReadEntry } | { issues: DataIssue[] } {
  const { client, exact, env, inherited = {}, secrets = commandSecrets } = reading;
  try {
    const checked = examine(inCommonDialect(written, reading, env), entrySchema);
    if ("issues" in checked) return checked;
    const limits = examine(written, limitsSchema(client));
    if ("issues" in limits) return limits;
    const entry = fillAndKeepSecrets(checked.data, env, secrets);
    if ("url" in entry) {
      addressOf(entry);
      return { data: { ...limits.data, entry } };
    }
    secretsInConfig({ env: inherited }, { guess: false }).forEach(secrets.keep);
    const cwd = exact && client?.ignoresCwd ? undefined : entry.cwd;
    const own = Object.entries(entry.env ?? {}).filter(([name]) => !(exact && client?.dropsVariable?.(name)));
    return { data: { ...limits.data, entry: { ...entry, cwd, env: { ...inherited, ...Object.fromEntries(own) } } } };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { issues: [{ path: [], message: `cannot be used: ${secrets.hide(error.message)}` }] };
  }
}

/** The variables that a client gives a server whose entry does not name them, beyond the few that every one gets. */
export function passedUnasked({ client }: Dialect, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return client?.passesVariables === "all" ? env : (client?.inherits?.(env) ?? {});
}

/**
 * What servers got from their client before a front stood in for them: all that the front gets, but our own settings
 * and what the client gives the front only because one of the entries names it. Proxies are passed on in any case.
 */
export function inheritedBehindFront(
  entries: readonly unknown[],
  dialect: Dialect,
  env: NodeJS.ProcessEnv,
): Environment {
  const unasked = passedUnasked(dialect, env);
  const named = entries.flatMap((entry) => variablesNamed(entry, dialect)).filter((name) => !(name in unasked));
  const withheld = new Set([...named, ...Object.keys(networkEnvironment(env))]);
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      value && !withheld.has(name) && !name.startsWith("MCP_") ? [[name, value]] : [],
    ),
  );
}

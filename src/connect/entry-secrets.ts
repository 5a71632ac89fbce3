import { commandSecrets } from "../secrets/command.ts";
import { secretsInConfig, secretsInValue } from "../secrets/in-config.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { ServerEntry } from "./entry.ts";
import { fillEntry } from "./variables.ts";

/** An entry with its variables filled in. From now on `secrets` hides the secrets of both. */
export function fillAndKeepSecrets(
  written: ServerEntry,
  env: NodeJS.ProcessEnv,
  secrets: Redactor = commandSecrets,
): ServerEntry {
  const entry = fillEntry(written, env, (name, value) => secretsInValue(name, value, "variable").forEach(secrets.keep));
  keepSecretsOf(entry, secrets);
  return entry;
}

/** From now on `secrets` hides those in the entry's variables, headers, arguments and address. */
export function keepSecretsOf(entry: ServerEntry, secrets: Redactor = commandSecrets): void {
  secretsInConfig(entry).forEach(secrets.keep);
}

import { addressOf } from "../connect/address.ts";
import type { ServerEntry } from "../connect/entry.ts";
import { fillAndKeepSecrets, keepSecretsOf } from "../connect/entry-secrets.ts";
import { UserError } from "../system/user-error.ts";
import type { EntryFlags } from "./options/own-servers.ts";

/** The server that `-- COMMAND` or `--url` names. From now on its secrets are hidden. */
export function serverEntry([command, ...args]: string[], { url, header, serverEnv }: EntryFlags): ServerEntry {
  if (command && url !== undefined) throw new UserError("Give either a command or --url, not both.");
  if (command) {
    if (/^https?:\/\//i.test(command)) throw new UserError("An address goes after --url, not in place of a command.");
    if (args.length === 0 && /\.(jsonc?|ya?ml|toml)$/i.test(command)) {
      throw new UserError(
        `${command} is no command. Give a mock or saved tools as --config, and a client's config as --upstream.`,
      );
    }
    if (header) throw new UserError("--header needs --url. A command takes --server-env.");
    // The shell has already read this command line, so we expand no variables in it.
    const entry = { command, args, env: serverEnv ?? {} };
    keepSecretsOf(entry);
    return entry;
  }
  if (url === undefined) throw new UserError("Name the server to record: -- COMMAND [ARG...], or --url URL.");
  if (serverEnv) throw new UserError("--server-env needs a command. --url takes --header.");
  const entry = fillAndKeepSecrets({ url, headers: Object.fromEntries((header ?? []).map(parseHeader)) }, process.env);
  if ("url" in entry) addressOf(entry); // A slip in the address is wrong usage, and no fault of a server.
  return entry;
}

function parseHeader(text: string): [string, string] {
  const [, name, value] = /^\s*([^\s:=]+)\s*[:=]\s*(.*)$/s.exec(text) ?? [];
  if (!name || value === undefined) throw new UserError('--header takes "Name: value".');
  return [name, value];
}

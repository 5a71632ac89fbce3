/** The provider of each client, from `--model-url` and `--key-env`. */
import type { Provider } from "../../eval/proxy/provider.ts";
import { holdsCredentials, webAddress } from "../../rig/setting-kinds.ts";
import { token } from "../../rig/setting-table.ts";
import { keepSecret } from "../../secrets/command.ts";
import { REDACTED } from "../../secrets/values.ts";
import { warn } from "../../system/terminal/print.ts";
import { UserError } from "../../system/user-error.ts";
import { perClient } from "../options/per-client.ts";
import type { EvalFlags } from "./flags.ts";

/** A shorter key is a placeholder, such as `ollama`, and hiding that word would change what is graded. */
const SHORTEST_SECRET = 8;

export interface Keys {
  /** By the names of their variables. */
  values: ReadonlyMap<string, string>;
  withoutKey(text: string): string;
}

/** Takes the keys out of our environment, so that no child can be given one. Call it before any is started. */
export function takeKeys({ keyEnv = [], env = [], arg = [], dryRun, replay }: EvalFlags): Keys {
  const values = new Map<string, string>();
  for (const variable of new Set(keyEnv.map((given) => given.replace(/^[^=]*=/, "")).filter(Boolean))) {
    const value = process.env[variable]?.trim();
    if (!value && (dryRun || replay !== undefined)) continue;
    // What was typed may be the key itself, so it is repeated only if it looks like a name.
    const isName = /^[A-Z_][A-Z\d_]{0,63}$|^[a-z_]{1,30}$/.test(variable);
    if (!value)
      throw new UserError(
        isName
          ? `--key-env ${variable}: that variable is not set.`
          : "--key-env takes the name of a variable that is set, not the key itself.",
      );
    if (token.parse(value) === undefined)
      throw new UserError(`${variable} cannot be a key. It must hold the key alone: printable ASCII without spaces.`);
    values.set(variable, value);
  }
  const secrets = [...values.values()].filter(({ length }) => length >= SHORTEST_SECRET);
  const holdsKey = (text: string): boolean => secrets.some((secret) => text.includes(secret));
  secrets.forEach(keepSecret);
  if ([...env, ...arg].some(holdsKey))
    throw new UserError("--env and --arg must not hold the key. The client gets a made-up one.");
  for (const [name, value = ""] of Object.entries(process.env))
    if (values.has(name) || holdsKey(value)) delete process.env[name];
  return { values, withoutKey: (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text) };
}

export function providersOf(flags: EvalFlags, clients: readonly string[], keys: Keys): Map<string, Provider> {
  const urlOf = perClient("--model-url", flags.modelUrl, clients);
  const variableOf = perClient("--key-env", flags.keyEnv, clients);
  const providers = new Map<string, Provider>();
  const made = new Map<string, Provider>();
  for (const client of clients) {
    const [given, variable] = [urlOf(client), variableOf(client)];
    if (given === undefined && flags.dryRun) continue;
    if (given === undefined) {
      const whose = clients.length > 1 ? ` for ${client}` : "";
      throw new UserError(
        `--model-url is missing${whose}. Give the provider's address, such as http://localhost:11434/v1 for Ollama, or try --dry-run.`,
      );
    }
    const value = variable && keys.values.get(variable);
    const id = `${variable} ${given}`;
    const provider = made.get(id) ?? checked({ url: addressIn(given), ...(value && { key: { value, variable } }) });
    made.set(id, provider);
    providers.set(client, provider);
  }
  return providers;
}

function addressIn(text: string): URL {
  const url = webAddress(text);
  if (!url) throw new UserError("--model-url takes an http:// or https:// address, such as http://localhost:11434/v1.");
  if (holdsCredentials(url))
    throw new UserError(
      "--model-url must hold no key or password. Put the key in a variable, and name that with --key-env.",
    );
  return url;
}

function checked(provider: Provider): Provider {
  const { url, key } = provider;
  if (key && url.protocol === "http:" && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(url.hostname))
    warn(`The key in ${key.variable} goes to ${url.origin} unencrypted.`);
  return provider;
}

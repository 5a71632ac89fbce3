import { UserError } from "../../system/user-error.ts";
import { series } from "../../system/words.ts";

/** Reads a flag that is given as `VALUE` for every client, or as `CLIENT=VALUE` for one. The last one counts. */
export function perClient(
  flag: string,
  given: readonly string[] | undefined,
  clients: readonly string[],
): (client: string) => string | undefined {
  const own = new Map<string, string>();
  let shared: string | undefined;
  for (const text of given ?? []) {
    // An address may hold a `=` of its own.
    const [, client, value = ""] = /^https?:/i.test(text) ? [] : (/^([^=]*)=(.*)$/s.exec(text) ?? []);
    if (client === undefined) shared = text;
    else if (clients.some((name) => name.toLowerCase() === client.toLowerCase())) own.set(client.toLowerCase(), value);
    else throw new UserError(`${flag} ${client}=… names no --client. Use ${series(clients, "or")} before the =.`);
  }
  return (client) => (own.get(client.toLowerCase()) ?? shared) || undefined;
}

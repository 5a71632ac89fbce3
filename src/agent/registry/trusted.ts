import { basename } from "node:path";
import type * as z from "zod";
import { entrySchema, isDisabled } from "../../client-config/entry-schema.ts";
import { readAnyConfig, serverLists } from "../../client-config/read-config.ts";
import type { ServerEntry } from "../../connect/entry.ts";
import type { DataFile } from "../../data/data-file.ts";
import { type DataPath, examine } from "../../data/issues.ts";
import { readText } from "../../system/fs/read-file.ts";
import { isObject } from "../../system/json.ts";
import { didYouMean } from "../../system/suggest.ts";
import { messageOf, UserError } from "../../system/user-error.ts";
import { clip } from "../../system/words.ts";
import { type ServerJson, serverJsonSchema } from "./server-json.ts";
import { parseServersMarkdown } from "./servers-md.ts";

/** A server that both files name. */
export interface TrustedServer {
  name: string;
  description: string;
  /** How to start it. Throws a `UserError` if its entry is invalid. Other servers are not affected. */
  config(): Promise<ServerJson | ServerEntry>;
}

export interface Trusted {
  servers: TrustedServer[];
  /** Names that appear in only one of the files, or twice. */
  warnings: string[];
  /** Throws a `UserError` that says why a name is not trusted. */
  get(name: string): TrustedServer;
}

interface Entry {
  name: string;
  path: DataPath;
  value: unknown;
  /** It is from a client's config, and not in the registry's format. */
  isPlain?: boolean;
}

const LARGEST_LIST = 16 * 1024 * 1024;

/** Reads the two files as they are now. Throws a `UserError` if either cannot be read. */
export async function loadTrusted(paths: { trustedPath: string; configsPath: string }): Promise<Trusted> {
  const { trustedPath, configsPath } = paths;
  const [list, configs] = [basename(trustedPath), basename(configsPath)];
  const markdown = await withFix("TRUSTED_SERVERS_PATH", async () =>
    readText(trustedPath, "the trusted list", LARGEST_LIST),
  );
  const file = await withFix("SERVER_CONFIGS_PATH", () => readAnyConfig(configsPath, "the server configs"));
  const warnings: string[] = [];
  const entries = new Map<string, Entry>();
  for (const entry of await listEntries(file)) {
    if (entries.has(entry.name)) warnings.push(`${entry.name} has two entries in ${configs}; the first is used.`);
    else entries.set(entry.name, entry);
  }

  const servers = new Map<string, TrustedServer>();
  const refusals = new Map<string, string>();
  for (const { name, description, line } of parseServersMarkdown(markdown, new Set(entries.keys()))) {
    const entry = entries.get(name);
    if (!entry) {
      const hint = (refusals.size < 20 && didYouMean(name, entries.keys())) || " Add one, or take the heading out.";
      refusals.set(name, `${name} is in ${list} (line ${line}) but has no entry in ${configs}.${hint}`);
    } else if (servers.has(name)) warnings.push(`${name} has two headings in ${list}; the first is used.`);
    else if (isDisabled(entry.value)) refusals.set(name, `${name} is disabled in ${configs}.`);
    else {
      const own = isObject(entry.value) && typeof entry.value.description === "string" ? entry.value.description : "";
      servers.set(name, { name, description: description || own, config: () => parseEntry(entry, file) });
    }
  }
  for (const name of entries.keys()) {
    if (servers.has(name) || refusals.has(name)) continue;
    refusals.set(
      name,
      `${name} is in ${configs} but not in ${list}, so it is not trusted. To trust it, add "## ${name}".`,
    );
  }

  return {
    servers: [...servers.values()],
    warnings: [...refusals.values(), ...warnings],
    get(name) {
      const server = servers.get(name);
      if (server) return server;
      const hint = didYouMean(name, servers.keys()) || " Use a name that find_servers gives.";
      throw new UserError(
        refusals.get(name) ??
          `Unknown server ${JSON.stringify(clip(name, 200))}: it is not trusted in ${trustedPath}.${hint}`,
      );
    },
  };
}

async function withFix<T>(variable: string, read: () => Promise<T>): Promise<T> {
  return read().catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(`${messageOf(error)}\nFix that file, or point ${variable} at another, and try again.`);
  });
}

/** A list of `server.json` objects, one alone, the registry's `{servers: [{server}]}`, or any client's config. */
async function listEntries(file: DataFile): Promise<Entry[]> {
  const [list] = serverLists(file.value);
  const { path: above, value: holder } = list ?? { path: [], value: file.value };
  if (list?.servers)
    return [...list.servers].map(([name, value]) => ({ name, path: [...above, name], value, isPlain: true }));
  if (isObject(holder) && typeof holder.name === "string") return [{ name: holder.name, path: [], value: holder }];
  if (!Array.isArray(holder)) {
    const message = 'must be a list of server.json entries, or an object with "mcpServers".';
    throw await file.errorFor([{ path: above, message }]);
  }
  const entries = holder.map((item: unknown, at): Entry => {
    const wrapped = isObject(item) && isObject(item.server);
    const entry = wrapped ? item.server : item;
    const name = isObject(entry) && typeof entry.name === "string" ? entry.name.trim() : "";
    return { name, path: [...above, at, ...(wrapped ? ["server"] : [])], value: entry };
  });
  const nameless = entries.filter(({ name }) => name === "");
  if (nameless.length > 0)
    throw await file.errorFor(nameless.map(({ path }) => ({ path, message: 'needs a "name".' })));
  return entries;
}

async function parseEntry({ path, value, isPlain }: Entry, file: DataFile): Promise<ServerJson | ServerEntry> {
  const check = async <T>(at: DataPath, data: unknown, schema: z.ZodType<T>): Promise<T> => {
    const result = examine(data, schema);
    if ("data" in result) return result.data;
    throw await file.errorFor(result.issues.map((issue) => ({ ...issue, path: [...at, ...issue.path] })));
  };
  if (!isObject(value) || !("packages" in value || "remotes" in value)) {
    if (isPlain || (isObject(value) && ("command" in value || "url" in value))) return check(path, value, entrySchema);
    throw await file.errorFor([{ path, message: 'needs "packages" or "remotes".' }]);
  }
  const [first]: unknown[] = Array.isArray(value.packages) ? value.packages : [];
  // Early registry lists wrote a package as a client's entry, with the registry's name as its `type`.
  if (isObject(first) && "command" in first)
    return check([...path, "packages", 0], { ...first, type: "stdio" }, entrySchema);
  return check(path, value, serverJsonSchema);
}

import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { ConfigFile } from "../client-config/config-file.ts";
import { type ConfigText, parseConfig } from "../client-config/config-text.ts";
import { launchIn, withLaunch } from "../client-config/entry-form.ts";
import { revert, startsTheSame } from "../client-config/revert.ts";
import { bareServerNames } from "../clients/reading/shape.ts";
import type { ClientConfig } from "../clients/types.ts";
import type { StdioEntry } from "../connect/entry.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { mergedEnvironment } from "../system/process/environment.ts";
import { UserError } from "../system/user-error.ts";
import { type Change, permitted } from "./change.ts";
import { frontFileOf, isOurName, isOurVariable, looksInstalled, rigCommandIn } from "./ours.ts";
import type { Receipt } from "./receipts.ts";

export interface OurEntry extends StdioEntry {
  /** More keys, in the client's own words. A list is added to the one that the entry has. */
  fields?: JsonObject;
}

export interface Wiring {
  /** By the name that each gets in the config. */
  entries: Readonly<Record<string, OurEntry>>;
  /** Replaces an entry of the same name that is not ours, and edits a read-only file. */
  force?: boolean;
  /** Removes every other server until the undo. */
  only?: boolean;
  /** What to tell the user of the config as it will be. */
  notesOn?(next: ConfigText): string[];
}

/** `installed` is the receipt of earlier installs into this file. */
export function planAdding(file: ConfigFile, { entries, force, only, notesOn }: Wiring, installed?: Receipt): Change {
  const { config, savedAs } = file;
  const { client, path } = config.target;
  refuseBareList(config);
  const ours = ourServers(config, installed);
  const foreign = Object.keys(entries).filter((name) => config.servers.has(name) && !ours.includes(name));
  if (foreign.length > 0 && !force && !only) {
    const lines = foreign.map((name) => {
      const { line, column } = config.positionOf([client.container, name]);
      return `${path}:${line}:${column}: There is already a server named ${name}, and mcp-rig did not write it.`;
    });
    throw new UserError([...lines, "Rename it, or pass --force to replace it until the install is undone."].join("\n"));
  }

  let next = only ? config.without([...config.servers.keys()].filter((name) => !Object.hasOwn(entries, name))) : config;
  for (const [name, entry] of Object.entries(entries)) {
    const old = ours.includes(name) ? config.servers.get(name) : undefined;
    next = next.with(name, writtenEntry(client, entry, old));
  }
  const notes = savedAs ? [`The file was saved as ${savedAs}. It becomes plain UTF-8, with no byte-order mark.`] : [];
  return permitted(
    { file, next, notes: [...notes, ...(notesOn?.(next) ?? [])], recodes: savedAs !== undefined },
    force,
  );
}

/** Copilot CLI takes servers with no key around them, but only until the file has that key. It reads `.mcp.json` too. */
function refuseBareList(config: ConfigText): void {
  const { client, path } = config.target;
  const [name] = bareServerNames(config.root);
  if (name === undefined || (client.name !== "copilot" && basename(path) !== ".mcp.json")) return;
  const { line, column } = config.positionOf([name]);
  throw new UserError(
    `${path}:${line}:${column}: These servers stand outside "mcpServers", and adding that key would hide them from Copilot CLI.\nMove them inside it first.`,
  );
}

/** Removes our servers, or those of them that are named, and brings back any that they replaced. */
export function planRemoving(file: ConfigFile, installed: Receipt | undefined, names?: readonly string[]): Change {
  const ours = ourServers(file.config, installed);
  const going = ours.filter((name) => names?.includes(name) ?? true);
  if (going.length === 0) return { file, next: file.config, notes: [] };

  const base = planUninstalled(file, installed);
  // An entry for mcp-rig that the user had typed before the install is part of the file that they get back.
  const undoesInstall = base.next !== file.config;
  const leftOver = ourServers(base.next).filter(
    (name) => !undoesInstall || looksInstalled(base.next.servers.get(name)),
  );
  if (going.length === ours.length) return { ...base, next: base.next.without(leftOver) };
  const returning = going.filter((name) => base.next.servers.has(name) && !leftOver.includes(name));
  const rest = file.config.without(going.filter((name) => !returning.includes(name)));
  return { file, next: returning.reduce((config, name) => config.withCopy(name, base.next), rest), notes: [] };
}

/** The file as it would be had we never installed into it. A receipt is ignored once none of its entries remain. */
export function planUninstalled(file: ConfigFile, installed: Receipt | undefined): Change {
  const counts = installed && writtenServers(file.config, installed).length > 0;
  return counts ? planUndoing(file, installed) : { file, next: file.config, notes: [] };
}

export function planUndoing(file: ConfigFile, receipt: Receipt): Change {
  const { target } = file.config;
  const before = parseConfig(target, receipt.before ?? "");
  const { config, taken } = revert(before, parseConfig(target, receipt.after), file.config);
  const kept = receipt.backup ? ` The earlier one is in ${receipt.backup}.` : "";
  return {
    file,
    next: config,
    removesFile: (receipt.before === null || !file.bytes) && /^\s*(\{\s*\}\s*)?$/.test(config.text),
    notes: taken.map((name) => `A new server named ${name} was added meanwhile, and it stays.${kept}`),
  };
}

/** The entries that are on the receipt, or that have one of our names and start mcp-rig, but for a take-over. */
export function ourServers(config: ConfigText, installed?: Receipt): string[] {
  const onReceipt = installed ? writtenServers(config, installed) : [];
  return [...config.servers]
    .filter(
      ([name, entry]) => onReceipt.includes(name) || (isOurName(name) && rigCommandIn(entry) && !frontFileOf(entry)),
    )
    .map(([name]) => name);
}

/** The entries that are in the config because of the edit on this receipt. */
export function writtenServers(config: ConfigText, receipt: Receipt): string[] {
  const before = parseConfig(config.target, receipt.before ?? "").servers;
  return [...parseConfig(config.target, receipt.after).servers]
    .filter(
      ([name, entry]) => !isDeepStrictEqual(before.get(name), entry) && startsTheSame(config.servers.get(name), entry),
    )
    .map(([name]) => name);
}

/** Our entry as the client writes it, with what others added to the `old` one: settings such as `timeout`, and variables such as an API key. */
export function writtenEntry(
  client: ClientConfig,
  { command, args = [], env, fields }: OurEntry,
  old: unknown,
): JsonObject {
  const kept = isObject(old) ? old : {};
  const theirs = Object.entries(launchIn(old).env).filter(([name]) => !isOurVariable(name));
  const entry = withLaunch(client, kept, { command, args, env: mergedEnvironment([Object.fromEntries(theirs), env]) });
  for (const [key, value] of Object.entries(fields ?? {})) {
    const earlier = kept[key];
    entry[key] = Array.isArray(value) && Array.isArray(earlier) ? [...new Set([...earlier, ...value])] : value;
  }
  return entry;
}

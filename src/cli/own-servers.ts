import { loadListedServers, type OwnSource } from "../rig/listed-servers.ts";
import { readSettings } from "../rig/settings.ts";
import { isPrivateFile } from "../system/fs/private.ts";
import { toMs } from "../system/time.ts";
import { UserError } from "../system/user-error.ts";
import { series } from "../system/words.ts";
import type { ListedServer } from "../toolset/listed-server.ts";
import type { OwnServerFlags } from "./options/own-servers.ts";
import { serverEntry } from "./server-entry.ts";

/** The one source that the flags name, if any. A flag or a command beats `MCP_CONFIG` and `MCP_UPSTREAM`. */
export function ownSource(commandLine: string[], flags: OwnServerFlags): OwnSource | undefined {
  const isEntry = commandLine.length > 0 || flags.url !== undefined;
  const isTyped = isEntry || flags.config !== undefined || flags.upstream !== undefined;
  const files = { config: flags.config, upstream: flags.upstream };
  const { config, upstream } = readSettings(files, isTyped ? {} : process.env);
  const given = [config && "--config", upstream && "--upstream", isEntry && (flags.url ? "--url" : "a command")];
  const named = given.filter((name) => typeof name === "string");
  if (named.length > 1) throw new UserError(`Give one of ${series(named, "and")}: each names what to judge.`);
  if (isEntry) return { entry: serverEntry(commandLine, flags) };
  if (flags.header) throw new UserError("--header needs --url.");
  if (flags.serverEnv) throw new UserError("A variable for the server needs its command, after --.");
  if (upstream !== undefined && flags.serverName !== undefined) {
    throw new UserError("--server-name cannot go with --upstream, whose servers have their own keys.");
  }
  return config !== undefined ? { config } : upstream !== undefined ? { upstream } : undefined;
}

/** Whether files made from this source are for their owner only: it is a real server, or a private recording of one. */
export function isPrivateSource(source: OwnSource | undefined): boolean {
  return source !== undefined && (!("config" in source) || isPrivateFile(source.config));
}

export async function loadOwnServers(
  commandLine: string[],
  flags: OwnServerFlags & { timeout?: number },
): Promise<ListedServer[]> {
  const source = ownSource(commandLine, flags);
  if (!source)
    throw new UserError("Name what to judge: -- COMMAND [ARG...], --url URL, --upstream FILE or --config FILE.");
  const { serverName } = readSettings({ serverName: flags.serverName }, {});
  return loadListedServers(source, serverName, flags.timeout && toMs(flags.timeout));
}

import type { ServerEntry } from "../../connect/entry.ts";
import { hideSecrets } from "../../events/redact.ts";
import { type JsonObject, own } from "../../system/json.ts";
import { UserError } from "../../system/user-error.ts";
import { clip, plural } from "../../system/words.ts";
import { writeRunFiles } from "../claude/run-files.ts";
import { type Given, parseGiven } from "../registry/inputs.ts";
import { type Launchable, launchEntry } from "../registry/launch-entry.ts";
import { loadTrusted, type Trusted } from "../registry/trusted.ts";
import { loadSecrets } from "../secrets.ts";
import type { AgentSettings } from "../settings.ts";
import type { AgentFolder } from "../state/agent-folder.ts";
import type { AgentState } from "../state/state.ts";

export interface Installation {
  serverName: string;
  status: "success" | "failed";
  error?: string;
  warning?: string;
  mcpEntry?: ServerEntry;
}

export interface Resolver {
  trusted: Trusted;
  /** A server ready to start, or why it is not. */
  resolve(name: string, config?: unknown): Promise<Launchable | { name: string; error: string }>;
}

const MOST_WARNINGS = 20;

/** Reads the trusted files and the secrets as they are now, so that an edit counts from the next call on. */
export async function openResolver(settings: AgentSettings, saved: Record<string, Given>): Promise<Resolver> {
  const secrets = await loadSecrets(settings.secretsPath);
  const trusted = await loadTrusted(settings);
  return {
    trusted,
    async resolve(name, config) {
      try {
        return await launchEntry(trusted.get(name), parseGiven(config ?? own(saved, name) ?? {}), secrets, settings);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        return { name, error: hideSecrets(error.message) };
      }
    },
  };
}

/** The `warnings` field of a result, when there are any. */
export function warningsOf({ warnings }: Trusted): { warnings?: string[] } {
  const rest = warnings.length - MOST_WARNINGS;
  if (warnings.length === 0) return {};
  return {
    warnings: [...warnings.slice(0, MOST_WARNINGS), ...(rest > 0 ? [`And ${plural(rest, "more warning")}.`] : [])],
  };
}

/** Adds servers to an agent whose folder is locked. One that fails stays as it was. */
export async function installServers(
  settings: AgentSettings,
  folder: AgentFolder,
  state: AgentState,
  request: { names: readonly string[]; configs: JsonObject },
): Promise<{ installations: Installation[]; installedServers: string[]; mcpConfigPath: string; warnings?: string[] }> {
  const stray = Object.keys(request.configs).find((name) => !request.names.includes(name));
  if (stray !== undefined) {
    throw new UserError(
      `server_configs has the key ${JSON.stringify(clip(stray, 80))}, which is not in server_names. Its form is {"server name": {"INPUT": "value"}}.`,
    );
  }
  const saved = await folder.readGiven();
  const { trusted, resolve } = await openResolver(settings, saved);
  const given = new Map(Object.entries(saved));
  const installed = new Set(state.installedServers);
  const installations: Installation[] = [];
  for (const serverName of new Set(request.names)) {
    const config = own(request.configs, serverName) ?? undefined;
    const server = await resolve(serverName, config);
    if ("error" in server) {
      installations.push({ serverName, status: "failed", error: server.error });
      continue;
    }
    installed.add(serverName);
    if (config !== undefined) given.set(serverName, parseGiven(config));
    installations.push({ serverName, status: "success", mcpEntry: server.shown, warning: server.warning });
  }

  const installedServers = [...installed];
  const servers = await Promise.all(installedServers.map((name) => resolve(name, given.get(name))));
  const { mcpConfigPath } = writeRunFiles(
    folder.runPath,
    servers.filter((server) => "entry" in server),
  );
  folder.writeGiven(Object.fromEntries(given));
  folder.writeState({ ...state, installedServers });
  return { installations, installedServers, mcpConfigPath, ...warningsOf(trusted) };
}

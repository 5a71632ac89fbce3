import type { ServerEntry } from "../../connect/entry.ts";
import { type JsonObject, own } from "../../system/json.ts";
import { UserError } from "../../system/user-error.ts";
import { clip } from "../../system/words.ts";
import { writeRunFiles } from "../claude/run-files.ts";
import { parseGiven } from "../registry/inputs.ts";
import { openResolver, warningsField } from "../registry/resolver.ts";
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

/** Adds servers to an agent whose folder is locked. A server that fails to install is left as it was. */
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
  return { installations, installedServers, mcpConfigPath, ...warningsField(trusted) };
}

import type { ModeName } from "../modes/modes.ts";
import { UserError } from "../system/user-error.ts";
import { clip } from "../system/words.ts";
import { DEFAULT_SEARCH_TOOL } from "../toolset/names.ts";
import { handshakeProtocols, PROTOCOLS } from "../toolset/protocols.ts";
import { checkTogether } from "./setting-conflicts.ts";
import {
  type Chosen,
  EMBEDDINGS_KEY,
  flagOf,
  SETTING_NAMES,
  SETTINGS,
  type Setting,
  type SettingName,
} from "./setting-table.ts";

/** Flags by their camelCase names, as the command line or a program gives them. Other keys are ignored. */
export type Flags = Partial<Record<SettingName, unknown>>;

/** What was given, with defaults for the settings whose default does not depend on the source. */
export interface Settings extends Chosen {
  mode: ModeName;
  topK: number;
  searchToolName: string;
  /** Newest first. */
  protocols: readonly string[];
}

/** Reads flags and `MCP_*` variables. A flag beats its variable, and an empty variable is unset. */
export function resolveSettings(flags: Flags, env: NodeJS.ProcessEnv = process.env): Settings {
  const chosen = readSettings(flags, env);
  checkTogether(chosen, (name) => (flags[name] === undefined ? SETTINGS[name].variable : flagOf(name)));
  const agentcore = chosen.profile === "agentcore";
  const mode = chosen.mode ?? (agentcore ? "gateway" : "full");
  const offered = PROTOCOLS.filter(
    (protocol) => chosen.protocol?.includes(protocol) ?? !(agentcore && protocol === "2024-11-05"),
  );
  return {
    ...chosen,
    mode,
    topK: chosen.topK ?? (agentcore ? 10 : 5),
    pageSize: chosen.pageSize ?? (agentcore ? 30 : undefined),
    searchToolName: chosen.searchToolName ?? DEFAULT_SEARCH_TOOL,
    protocols: mode === "dynamic" ? handshakeProtocols(offered) : offered,
  };
}

/** Only the settings that were given, each checked by itself. Paths are absolute. */
export function readSettings(flags: Flags, env: NodeJS.ProcessEnv = process.env): Chosen {
  const chosen: Partial<Record<SettingName, unknown>> = {};
  for (const name of SETTING_NAMES) {
    const { variable, kind, secret }: Setting<unknown> = SETTINGS[name];
    const fromFlag = flags[name] !== undefined;
    const text = fromFlag ? String(flags[name]) : env[variable];
    if (text === undefined || (!fromFlag && text.trim() === "")) continue;
    const value = kind.parse(text);
    if (value === undefined) {
      const setting = fromFlag ? `${flagOf(name)} (${variable})` : `${variable} (${flagOf(name)})`;
      throw new UserError(
        `${setting} cannot be ${secret ? "that" : JSON.stringify(clip(text, 100))}. Use ${kind.allowed}.`,
      );
    }
    if (value !== false) chosen[name] = value;
  }
  if (chosen.embeddingsWait !== undefined && chosen.embeddingsTimeout !== undefined) {
    const isOldFlagAlone = flags.embeddingsWait !== undefined && flags.embeddingsTimeout === undefined;
    delete chosen[isOldFlagAlone ? "embeddingsTimeout" : "embeddingsWait"];
  }
  return chosen as Chosen;
}

/** The modes named to a command that takes several, if any. Each is checked against the other settings. */
export function modesOf(flags: Flags & { mode?: readonly string[] }): ModeName[] | undefined {
  const typed = flags.mode ?? (readSettings(flags).mode && [undefined]);
  return typed && [...new Set(typed.map((mode) => resolveSettings({ ...flags, mode }).mode))];
}

/** The flags that give another process these settings. */
export function servingArguments(chosen: Chosen): string[] {
  return SETTING_NAMES.flatMap((name) => {
    const value = chosen[name];
    if (value === undefined || value === false) return [];
    return value === true ? [flagOf(name)] : [flagOf(name), String(value)];
  });
}

/** The variables that give another process these settings. */
export function servingVariables(chosen: Chosen): Record<string, string> {
  const given = SETTING_NAMES.filter((name) => chosen[name] !== undefined);
  return Object.fromEntries(given.map((name) => [SETTINGS[name].variable, String(chosen[name])]));
}

/** The variables that a server with these settings needs from its client, since no flag carries them. */
export function variablesNeeded({ embeddingsUrl }: Chosen): string[] {
  return embeddingsUrl === undefined ? [] : [EMBEDDINGS_KEY];
}

/** The name that a client is told. */
export function serverNameOf({ serverName }: Chosen, source: { name?: string }): string {
  return serverName ?? source.name ?? "claude-desktop-mcp";
}

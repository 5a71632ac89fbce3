import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { stateFolder } from "../system/self.ts";
import { UserError } from "../system/user-error.ts";

export interface AgentFlags {
  trustedServers?: string;
  serverConfigs?: string;
  secrets?: string;
  claude?: string;
}

/** Every path is absolute. */
export interface AgentSettings {
  trustedPath: string;
  configsPath: string;
  secretsPath: string | undefined;
  /** A path, or a name to look for on PATH. */
  claude: string;
  baseFolder: string;
  projectFolder: string | undefined;
  /** Permission rules beyond the installed servers and reading files. */
  allowedTools: string[];
  skipPermissions: boolean;
  finder: "model" | "rank";
  env: NodeJS.ProcessEnv;
}

/** Set for everything that an agent starts, so that an agent among them knows that it would nest. */
export const DEPTH_VARIABLE = "CLAUDE_AGENT_DEPTH";

export function resolveAgentSettings(flags: AgentFlags, env: NodeJS.ProcessEnv = process.env): AgentSettings {
  const variable = (name: string): string | undefined => env[name]?.trim() || undefined;
  const path = (text: string | undefined): string | undefined => text && absolutePath(text, ".", env);
  const keyword = <Word extends string>(name: string, fallback: Word, other: Word): Word => {
    const typed = variable(name)?.toLowerCase() ?? fallback;
    const word = [fallback, other].find((known) => known === typed);
    if (!word) throw new UserError(`${name} is ${JSON.stringify(variable(name))}. Use ${fallback} or ${other}.`);
    return word;
  };
  const claude = flags.claude || variable("CLAUDE_CODE_PATH") || "claude";
  return {
    trustedPath: path(flags.trustedServers || variable("TRUSTED_SERVERS_PATH")) ?? resolve("servers.md"),
    configsPath: path(flags.serverConfigs || variable("SERVER_CONFIGS_PATH")) ?? resolve("servers.json"),
    secretsPath: path(flags.secrets || variable("SERVER_SECRETS_PATH")),
    claude: /[\\/]/.test(claude) ? absolutePath(claude, ".", env) : claude,
    baseFolder: path(variable("CLAUDE_AGENT_BASE_DIR")) ?? join(stateFolder(env), "agents"),
    projectFolder: path(variable("PROJECT_WORKING_DIRECTORY")),
    // Commas and spaces separate the rules, except inside the brackets of one: `Edit, Bash(git log *)`.
    allowedTools: variable("CLAUDE_ALLOWED_TOOLS")?.match(/[^\s,(]+(?:\((?:[^()]|\([^()]*\))*\))?/g) ?? [],
    skipPermissions: variable("CLAUDE_SKIP_PERMISSIONS")?.toLowerCase() === "true",
    finder: keyword("AGENT_FINDER", "model", "rank"),
    env,
  };
}

/** Expands a leading `~` too, since no shell does that for a path in a client's config. */
export function absolutePath(path: string, from: string, env: NodeJS.ProcessEnv): string {
  return resolve(
    from,
    path.replace(/^~(?=$|[\\/])/, () => env.HOME || homedir()),
  );
}

/** Throws when this process was itself started by an agent. */
export function refuseToNest(env: NodeJS.ProcessEnv): void {
  if (!env[DEPTH_VARIABLE]?.trim()) return;
  throw new UserError(
    `An agent refuses to nest: ${DEPTH_VARIABLE} shows that a subagent started this one. Take mcp-rig agent off its trusted list.`,
  );
}

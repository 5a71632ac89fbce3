import { findClaude } from "../agent/claude/cli.ts";
import { loadTrusted } from "../agent/registry/trusted.ts";
import { type AgentFlags, type AgentSettings, resolveAgentSettings } from "../agent/settings.ts";
import { connect } from "../connect/connect.ts";
import type { StdioEntry } from "../connect/entry.ts";
import { listAll } from "../connect/pages.ts";
import { limitToInstall } from "../rig/log-file.ts";
import { flagOf, SETTING_NAMES, type SettingName } from "../rig/setting-table.ts";
import { readSettings, servingArguments } from "../rig/settings.ts";
import { readBytes } from "../system/fs/read-file.ts";
import { messageOf, UserError } from "../system/user-error.ts";
import { plural } from "../system/words.ts";
import { type Candidate, defaultLogFile, type Health, type ModeFlags, rigEntry } from "./entries.ts";
import { AGENT_ENTRY, type AGENT_VARIABLES } from "./ours.ts";

const SERVING: readonly SettingName[] = ["logFile", "logMaxMb", "logLevel", "serverName", "protocol"];

/** The entry that serves `mcp-rig agent`. Keys, secrets and `CLAUDE_SKIP_PERMISSIONS` are never copied into it. */
export function agentCandidate(flags: AgentFlags & ModeFlags, env: NodeJS.ProcessEnv = process.env): Candidate {
  const misplaced = SETTING_NAMES.find((name) => flags[name] !== undefined && !SERVING.includes(name));
  if (misplaced) throw new UserError(`${flagOf(misplaced)} cannot go with --agent. Install the two separately.`);
  const settings = resolveAgentSettings(flags, env);
  const { logFile = defaultLogFile("agent"), logMaxMb, logLevel, serverName, protocol } = readSettings(flags, env);
  const args = ["agent", ...servingArguments({ logLevel, serverName, protocol })];
  const variables: Record<(typeof AGENT_VARIABLES)[number] | "PATH", string | undefined> = {
    TRUSTED_SERVERS_PATH: settings.trustedPath,
    SERVER_CONFIGS_PATH: settings.configsPath,
    SERVER_SECRETS_PATH: settings.secretsPath,
    CLAUDE_CODE_PATH: findClaude(settings),
    CLAUDE_AGENT_BASE_DIR: env.CLAUDE_AGENT_BASE_DIR && settings.baseFolder,
    PROJECT_WORKING_DIRECTORY: settings.projectFolder,
    CLAUDE_ALLOWED_TOOLS: env.CLAUDE_ALLOWED_TOOLS,
    AGENT_FINDER: env.AGENT_FINDER,
    // Claude Code keeps its login in this folder.
    CLAUDE_CONFIG_DIR: env.CLAUDE_CONFIG_DIR,
    // On Windows it may not start without Git Bash.
    CLAUDE_CODE_GIT_BASH_PATH: env.CLAUDE_CODE_GIT_BASH_PATH,
    // A windowed client's own PATH has no npx, uvx or docker.
    PATH: env.PATH,
  };
  return {
    name: AGENT_ENTRY,
    entry: rigEntry(
      [...args, ...servingArguments({ logFile, logMaxMb: logMaxMb ?? limitToInstall(logFile) })],
      variables,
    ),
    logFile,
    hasRealTraffic: true,
    checkFiles: () => checkFiles(settings),
    check: () => checkAgent(rigEntry(args, variables)),
  };
}

async function checkFiles(settings: AgentSettings): Promise<string[]> {
  const { warnings } = await loadTrusted(settings);
  if (settings.secretsPath) readBytes(settings.secretsPath, "the secrets file");
  const leftOut = ["ANTHROPIC_API_KEY", "CLAUDE_SKIP_PERMISSIONS"]
    .filter((name) => settings.env[name])
    .map((name) => `${name} is never carried over. If the subagent needs it, add it to the entry's env yourself.`);
  return [...warnings, ...leftOut];
}

async function checkAgent(entry: StdioEntry): Promise<Health> {
  try {
    const server = await connect(entry, { sdk: "v2", strict: true });
    const { items } = await listAll(server, "tools").finally(() => server.close());
    return { ok: true, summary: plural(items.length, "tool"), notes: [] };
  } catch (error) {
    return { ok: false, error: messageOf(error) };
  }
}

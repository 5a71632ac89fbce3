import { homedir } from "node:os";
import { join } from "node:path";
import { realPath } from "../../system/fs/real-path.ts";
import type { AgentSettings } from "../settings.ts";

const READING = ["Read", "Glob", "Grep"];
const SERVER_RESOURCES = ["ListMcpResourcesTool", "ReadMcpResourceTool"];
/** The CLI runs read-only commands unasked, and a user's own settings may allow any of these. An `ask` rule outranks both. */
const GUARDED = [["Bash"], ["PowerShell"], ["Edit", "Write", "NotebookEdit"], ["WebFetch"], ["WebSearch"]];

/** The CLI's flags for what the subagent may do. `serverRules` are those for its servers, such as `mcp__github`. */
export function permissionArguments(
  settings: AgentSettings,
  serverRules: readonly string[],
  statePath: string,
): string[] {
  const { env, baseFolder, secretsPath, configsPath, trustedPath } = settings;
  const login = join(env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), ".claude"), ".credentials.json");
  const holdingSecrets = [
    ...patterns(baseFolder).map((folder) => `${folder}/*/private/**`),
    ...[secretsPath, configsPath, login].flatMap(patterns),
    "//proc/**/environ",
  ];
  const denied = [
    ...holdingSecrets.map((pattern) => `Read(${pattern})`),
    // An Edit rule covers every tool that writes. The subagent must not add to its own trust.
    ...[...holdingSecrets, ...[trustedPath, statePath].flatMap(patterns)].map((pattern) => `Edit(${pattern})`),
  ];
  const offered = new Set([
    ...READING,
    ...SERVER_RESOURCES,
    ...GUARDED.flat(),
    ...builtInToolsIn(settings.allowedTools),
  ]);
  if (settings.skipPermissions) return ["--dangerously-skip-permissions", "--disallowedTools", ...denied];
  return [
    // Others, such as those that schedule work or message other sessions, need no permission, so they are left out.
    ...["--tools", [...offered].join(",")],
    ...["--permission-mode", "dontAsk"],
    ...["--allowedTools", ...serverRules, ...READING, ...settings.allowedTools],
    ...["--disallowedTools", ...denied],
  ];
}

/** Settings for the CLI that enforce those flags. No user is present, so an `ask` rule denies the call. */
export function permissionSettings({ allowedTools, skipPermissions }: AgentSettings): {
  permissions: { ask: string[] };
} {
  const widened = new Set(builtInToolsIn(allowedTools));
  const ask = skipPermissions ? [] : GUARDED.filter((tools) => !tools.some((tool) => widened.has(tool))).flat();
  return { permissions: { ask } };
}

function builtInToolsIn(rules: readonly string[]): string[] {
  return rules.filter((rule) => !rule.startsWith("mcp__")).map((rule) => rule.replace(/\(.*/s, ""));
}

/** A path as a rule's pattern, both as given and with its links followed. `?` stands for any character that has a meaning there. */
function patterns(path: string | undefined): string[] {
  if (path === undefined) return [];
  return [...new Set([path, realPath(path)])].map((spelling) => {
    const posix =
      process.platform === "win32"
        ? spelling.replaceAll("\\", "/").replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`)
        : spelling;
    return `/${posix.replace(/[[\]()*\\,]/g, "?")}`;
  });
}

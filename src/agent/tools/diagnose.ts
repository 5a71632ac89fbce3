import { accessSync, constants, existsSync } from "node:fs";
import type { JsonObject } from "../../system/json.ts";
import { describeExit, runChild } from "../../system/process/child-process.ts";
import { UserError } from "../../system/user-error.ts";
import { clip } from "../../system/words.ts";
import { claudeEnvironment, findClaude } from "../claude/cli.ts";
import { openResolver, warningsField } from "../registry/resolver.ts";
import { loadSecrets } from "../secrets.ts";
import type { AgentSettings } from "../settings.ts";
import { agentFolder } from "../state/agent-folder.ts";
import type { AgentStore } from "../state/agent-store.ts";
import { workingDirectoryIssue } from "../state/working-directory.ts";
import { TIMEOUTS } from "../timeouts.ts";

/** The agent, the CLI and the files as they are now. It calls no model and starts no server. */
export async function diagnose(settings: AgentSettings, store: AgentStore, signal: AbortSignal): Promise<JsonObject> {
  const problems = new Set<string>();
  const attempt = <T>(step: Promise<T>): Promise<T | undefined> =>
    step.catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      problems.add(error.message);
      return undefined;
    });
  const folder = (await store.folder()) ?? agentFolder(settings, 1);
  const state = (await attempt(store.peek()))?.state;
  const claude = await attempt(claudeFacts(settings, signal));
  const secrets = await attempt(loadSecrets(settings.secretsPath));
  const saved = (await attempt(folder.readGiven())) ?? {};
  const resolver = await attempt(openResolver(secrets ? settings : { ...settings, secretsPath: undefined }, saved));
  for (const name of state?.installedServers ?? []) {
    const server = await resolver?.resolve(name);
    const issue = server && ("error" in server ? server.error : server.warning);
    if (issue) problems.add(`${name}: ${issue}`);
  }
  const gone = state && workingDirectoryIssue(state.workingDirectory);
  if (gone) problems.add(gone);
  return {
    hasAgent: state !== undefined,
    agentState: {
      hasWorkingDir: state !== undefined && !gone,
      hasSessionId: state !== undefined,
      hasStateDir: existsSync(folder.path),
      hasState: state !== undefined,
      workingDir: state?.workingDirectory,
      sessionId: state?.sessionId,
      status: state?.status,
      installedServers: state?.installedServers,
    },
    stateFile: { path: folder.statePath, exists: existsSync(folder.statePath), readable: isReadable(folder.statePath) },
    projectWorkingDirectory: settings.projectFolder ?? process.cwd(),
    claude,
    trustedServers: {
      path: settings.trustedPath,
      configsPath: settings.configsPath,
      count: resolver?.trusted.servers.length,
    },
    secretsFile: settings.secretsPath && { path: settings.secretsPath, count: secrets?.size },
    permissions: { skipped: settings.skipPermissions, allowedTools: settings.allowedTools },
    finder: settings.finder,
    problems: [...problems],
    ...(resolver && warningsField(resolver.trusted)),
  };
}

async function claudeFacts(settings: AgentSettings, signal: AbortSignal): Promise<{ path: string; version: string }> {
  const path = findClaude(settings);
  const launch = { command: path, args: ["--version"], env: claudeEnvironment(settings) };
  const ran = await runChild(launch, { timeoutMs: TIMEOUTS.init, signal });
  if (ran.code === 0) return { path, version: clip(ran.stdout.trim(), 100) };
  const what = ran.stopped ? "did not answer" : describeExit(ran);
  throw new UserError(
    `${path} --version ${what}. Reinstall Claude Code, or set CLAUDE_CODE_PATH. ${clip(ran.stderr.trim(), 500)}`.trim(),
  );
}

function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

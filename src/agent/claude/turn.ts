import { hideKnownSecrets } from "../../secrets/command.ts";
import { UserError } from "../../system/user-error.ts";
import { clip } from "../../system/words.ts";
import { openResolver } from "../registry/resolver.ts";
import type { AgentSettings } from "../settings.ts";
import type { AgentFolder } from "../state/agent-folder.ts";
import type { AgentState, ChatResult } from "../state/state.ts";
import {
  emptyTranscript,
  type Message,
  messagesIn,
  readTranscript,
  textMessage,
  writeTranscript,
} from "../state/transcript.ts";
import { workingDirectoryIssue } from "../state/working-directory.ts";
import { type ClaudeRun, findClaude, runClaude } from "./cli.ts";
import { permissionArguments, permissionSettings } from "./permissions.ts";
import { type RunFiles, writeRunFiles } from "./run-files.ts";
import type { StreamEvent } from "./stream.ts";

export interface TurnRequest {
  prompt: string;
  timeoutMs: number;
  signal: AbortSignal;
  onProgress(message: string): void;
}

/** Sends the prompt, and has saved the state and the transcript when it settles. */
export type Turn = () => Promise<ChatResult>;

interface FailedServer {
  name: string;
  status: string;
  error?: string;
}

/** Gets one prompt ready for an agent whose folder is locked. Errors that can be found before the run are thrown here. */
export async function prepareTurn(
  settings: AgentSettings,
  folder: AgentFolder,
  state: AgentState,
  request: TurnRequest,
): Promise<Turn> {
  findClaude(settings);
  const gone = workingDirectoryIssue(state.workingDirectory);
  if (gone) throw new UserError(gone);
  const resolver =
    state.installedServers.length > 0 ? await openResolver(settings, await folder.readGiven()) : undefined;
  const servers = await Promise.all(state.installedServers.flatMap((name) => resolver?.resolve(name) ?? []));
  const leftOut = servers.flatMap((server) => ("error" in server ? [{ ...server, status: "not_started" }] : []));
  const files = writeRunFiles(
    folder.runPath,
    servers.filter((server) => "entry" in server),
  );
  const args = [
    // The CLI keeps the first system prompt only until it compacts the conversation.
    ...["--append-system-prompt-file", files.write("system-prompt.txt", state.systemPrompt)],
    ...["--settings", files.write("settings.json", JSON.stringify(permissionSettings(settings)))],
    ...permissionArguments(
      settings,
      files.servers.map(({ rule }) => rule),
      folder.statePath,
    ),
  ];
  const transcript = (await readTranscript(folder.transcriptPath)) ?? emptyTranscript(state);
  const record = (messages: readonly Message[]): void => {
    transcript.messages.push(...messages);
    if (messages.length > 0) writeTranscript(folder.transcriptPath, transcript);
  };
  record([textMessage("user", request.prompt)]);
  folder.writeState({ ...state, status: "working", lastAnswer: undefined });

  return async () => {
    const startedAt = Date.now();
    let { sessionId } = state;
    const run = (resume: boolean): Promise<ClaudeRun> =>
      runClaude(settings, {
        args: [resume ? "--resume" : "--session-id", sessionId, ...args],
        mcpConfigPath: files.mcpConfigPath,
        prompt: hideKnownSecrets(request.prompt),
        cwd: state.workingDirectory,
        timeoutMs: request.timeoutMs,
        signal: request.signal,
        onEvent(event) {
          record(messagesIn(event));
          for (const line of progressIn(event)) request.onProgress(line);
        },
      });
    // After a crash or a kill only the CLI knows whether it saved the conversation; it also deletes old ones.
    let ran = await run(state.hasConversation);
    const said = (complaint: RegExp): boolean =>
      !ran.init && complaint.test(`${ran.stderr} ${ran.result?.errors.join(" ")}`);
    if (!state.hasConversation && said(/already in use/i)) ran = await run(true);
    const wasLost = said(/no conversation found/i);
    if (wasLost) ran = await run(false);
    // Killed before its first message was saved, the CLI will neither resume that id nor begin with it again.
    if (wasLost && said(/already in use/i)) {
      sessionId = crypto.randomUUID();
      transcript.sessionId = sessionId;
      folder.writeState({ ...state, sessionId, hasConversation: false, status: "working", lastAnswer: undefined });
      ran = await run(false);
    }

    const { result, failure } = ran;
    const total = result?.total_cost_usd;
    const costBefore = wasLost || (total ?? 0) < state.totalCostUsd ? 0 : state.totalCostUsd;
    const costUsd = total === undefined ? undefined : rounded(total - costBefore);
    const metadata = {
      ...tokenUsage(ran),
      costUsd,
      totalCostUsd: total && rounded(total),
      duration: Date.now() - startedAt,
      timestamp: new Date().toISOString(),
      killed: (failure !== undefined && ran.forced) || undefined,
      model: ran.init?.model,
      turns: result?.num_turns,
      deniedCalls: (result?.permission_denials ?? []).map((denial) => ({
        tool: denial.tool_name,
        input: hideKnownSecrets(denial.tool_input),
      })),
      failedServers: [...leftOut, ...failedServers(ran, files)],
      warning:
        wasLost && transcript.messages.some(({ role }, at) => role === "user" && at > 0)
          ? "Claude Code no longer had the earlier conversation, so this prompt began a new one."
          : undefined,
    };
    const response = hideKnownSecrets(result?.result ?? "");
    const answer: ChatResult = failure
      ? { status: "failed", error: failure, metadata }
      : { status: "done", response, metadata };
    if (failure) record([textMessage("error", failure)]);
    else if (transcript.messages.at(-1)?.role !== "assistant") record([textMessage("assistant", response)]);
    folder.writeState({
      ...state,
      sessionId,
      status: "idle",
      lastActiveAt: metadata.timestamp,
      hasConversation: state.hasConversation || ran.init !== undefined || !failure,
      totalCostUsd: total || (wasLost ? 0 : state.totalCostUsd),
      lastAnswer: answer,
    });
    return answer;
  };
}

function rounded(dollars: number): number {
  return Number(dollars.toFixed(8));
}

/** Empty for a run that was stopped, since the CLI reports usage only at the end. */
function tokenUsage({ result }: ClaudeRun): { tokensUsed?: number; tokens?: Record<string, number> } {
  if (!result?.usage) return {};
  const tokens = {
    input: result.usage.input_tokens,
    output: result.usage.output_tokens,
    cacheRead: result.usage.cache_read_input_tokens,
    cacheCreation: result.usage.cache_creation_input_tokens,
  };
  return { tokensUsed: Object.values(tokens).reduce((sum, part) => sum + part), tokens };
}

function failedServers({ init }: ClaudeRun, files: RunFiles): FailedServer[] {
  const failed = [
    ...(init?.mcp_servers ?? []).filter(({ status }) => status !== "connected"),
    ...(init?.mcp_server_errors ?? []).map(({ name, message }) => ({ name, status: "invalid", error: message })),
  ];
  return failed.map(({ name, status, error }) => {
    const server = files.servers.find(({ key }) => key === name);
    const cause = server?.exitReason() ?? error ?? "Call get_server_capabilities to see why.";
    return { name: server?.name ?? name, status, error: hideKnownSecrets(cause) };
  });
}

function progressIn(event: StreamEvent): string[] {
  if (event.type === "system") {
    return [
      event.subtype === "init"
        ? "The subagent has started"
        : `Retrying the API (${event.error_status ?? "no connection"})`,
    ];
  }
  return messagesIn(event).flatMap(({ role, tool, text = "" }) => {
    if (role === "tool_call") return [`Calling ${tool}`];
    return role === "assistant" ? [clip(text, 200)] : [];
  });
}

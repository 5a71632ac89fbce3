import { hideSecrets, keepSecret } from "../../secrets/command.ts";
import { isNamedSecret } from "../../secrets/names.ts";
import { splitLines } from "../../system/lines.ts";
import { describeExit, type Exit, startChild } from "../../system/process/child-process.ts";
import { comparableName, type Environment, findProgram } from "../../system/process/environment.ts";
import { sleep } from "../../system/time.ts";
import { messageOf, UserError } from "../../system/user-error.ts";
import { clip, count } from "../../system/words.ts";
import { type AgentSettings, DEPTH_VARIABLE } from "../settings.ts";
import { type InitEvent, parseStreamLine, type ResultEvent, type RetryEvent, type StreamEvent } from "./stream.ts";
import { startWatchdog } from "./watchdog.ts";

export interface ClaudeRequest {
  /** Added to the arguments for print mode and isolation. */
  args: readonly string[];
  mcpConfigPath: string;
  prompt: string;
  cwd: string;
  timeoutMs: number;
  /** Ends the run. Its reason may be a `Stop`. */
  signal: AbortSignal;
  /** If it throws, as on a full disk, the run is ended. */
  onEvent?(event: StreamEvent): void;
}

/** Why a run is being stopped, and how long it may take to exit before it is killed. */
export class Stop extends Error {
  readonly graceMs: number;

  /** The default is short, since a client kills a server that takes more than about two seconds to exit. */
  constructor(message: string, graceMs = 1000) {
    super(message);
    this.graceMs = graceMs;
  }
}

export interface ClaudeRun {
  init?: InitEvent;
  result?: ResultEvent;
  /** The cause and the fix, unless the run gave an answer. */
  failure?: string;
  stderr: string;
  /** Whether any of its processes had to be killed. */
  forced: boolean;
}

/** A line can hold a whole image or file that a tool returned. */
const LONGEST_LINE = 64 * 1024 * 1024;
/** One 401 may only mean that a login needs renewing. With a wrong key, the CLI would retry for minutes. */
const MOST_REFUSED_LOGINS = 3;
const MODEL_KEYS = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"];
/** Variables of the Claude Code session that started us, and our settings. `MCP_TIMEOUT` and `MCP_TOOL_TIMEOUT` pass. */
const WITHHELD =
  /^(?:CLAUDECODE|CLAUDE_CODE_(?:ENTRYPOINT|SSE_PORT|SESSION_ID)|CLAUDE_PROJECT_DIR|MCP_(?!(?:TOOL_)?TIMEOUT$).*|SERVER_SECRETS_PATH)$/;
const LOG_IN = "Run `claude` in a terminal and log in, or set a valid ANTHROPIC_API_KEY for this server.";

/** The absolute path of the CLI. Throws a `UserError` with the fix when there is none. */
export function findClaude({ claude, env }: AgentSettings): string {
  const path = findProgram(claude, env);
  if (path) return path;
  throw new UserError(
    `The Claude Code CLI was not found (${claude}). Install it with \`npm install -g @anthropic-ai/claude-code\`, or set CLAUDE_CODE_PATH to its absolute path.`,
  );
}

/** Our own environment, less the withheld variables, so that every way of logging in works. */
export function claudeEnvironment({ env }: AgentSettings): Environment {
  const kept = Object.entries(env).flatMap(([name, value]) =>
    value === undefined || WITHHELD.test(comparableName(name)) ? [] : [[name, value]],
  );
  return { ...Object.fromEntries(kept), [DEPTH_VARIABLE]: "1" };
}

/** Hides the keys of the model's API in all that this process logs or returns. */
export function keepModelKeysSecret({ env }: AgentSettings): void {
  for (const name of MODEL_KEYS) if (isNamedSecret(name, env[name] ?? "")) keepSecret(env[name] ?? "");
}

/** Runs one prompt through the CLI, and leaves none of its processes behind. */
export async function runClaude(settings: AgentSettings, request: ClaudeRequest): Promise<ClaudeRun> {
  const isolation = ["--mcp-config", request.mcpConfigPath, "--strict-mcp-config", "--setting-sources", "user"];
  const child = await startChild({
    command: findClaude(settings),
    args: ["-p", "--output-format", "stream-json", "--verbose", ...isolation, ...request.args],
    env: claudeEnvironment(settings),
    cwd: request.cwd,
  });
  const watchdog = startWatchdog(child.pid);
  const seen: { init?: InitEvent; retry?: RetryEvent; result?: ResultEvent } = {};
  const ours = new AbortController();
  const lines = splitLines(LONGEST_LINE, {
    tooLong() {},
    line(text) {
      const event = parseStreamLine(text);
      if (!event) return;
      if (event.type === "result") seen.result = event;
      else if (event.type !== "system") seen.retry = undefined;
      else if (event.subtype === "init") seen.init = event;
      else {
        seen.retry = event;
        if (event.error_status === 401 && event.attempt >= MOST_REFUSED_LOGINS) {
          ours.abort(new Stop(`The API refused Claude Code's login (HTTP 401). ${LOG_IN}`));
        }
      }
      try {
        request.onEvent?.(event);
      } catch (error) {
        ours.abort(new Stop(messageOf(error)));
      }
    },
  });
  child.stdout.on("data", lines.push).on("end", lines.end);
  child.stdin.end(request.prompt);

  const interruption = sleep(request.timeoutMs, AbortSignal.any([request.signal, ours.signal])).then(
    () => new Stop(timedOut(request.timeoutMs, seen.retry)),
    (reason: unknown) => (reason instanceof Stop ? reason : new Stop("The run was cancelled.")),
  );
  const stop = await Promise.race([child.exited.then(() => undefined), interruption]);
  ours.abort();
  const answered = seen.result?.is_error === false;
  const { forced, ...exit } = await child.stop(stop?.graceMs);
  await (await watchdog)?.stop(0);
  const stderr = hideSecrets(child.stderrTail()).trim();
  const failure = stop ? (answered ? undefined : stop.message) : explainFailure(seen.result, exit, stderr);
  return { init: seen.init, result: seen.result, failure, stderr, forced };
}

function timedOut(ms: number, retry: RetryEvent | undefined): string {
  const start = `The run timed out after ${count(ms)} ms and was stopped.`;
  if (!retry) return `${start} Pass a longer timeout.`;
  const cause = retry.error_status ? `HTTP ${retry.error_status}` : "no connection";
  return `${start} Its API requests were failing (${cause}, attempt ${retry.attempt}). Check the network and the API's status.`;
}

/** The CLI puts API errors on stdout, under `subtype: "success"`, and can exit 0 after an error. */
function explainFailure(result: ResultEvent | undefined, exit: Exit, stderr: string): string | undefined {
  if (result && !result.is_error && exit.code === 0) return undefined;
  const said = clip(
    hideSecrets(result?.is_error ? result.result || result.errors.join(" ") : "") || stderr.slice(-2000),
    2000,
  );
  const status = result?.api_error_status;
  if (status === 401 || /not logged in|invalid api key|\/login/i.test(said))
    return `Claude Code is not logged in: ${said}\n${LOG_IN}`;
  if (status) {
    const fix =
      status === 429 || status >= 500 ? "Try again later." : "Fix that, or start a new conversation with init_agent.";
    return `The API answered with HTTP ${status}: ${said}\n${fix}`;
  }
  const fix = /dangerously-skip-permissions/.test(said)
    ? "\nUnset CLAUDE_SKIP_PERMISSIONS, and name the tools in CLAUDE_ALLOWED_TOOLS."
    : /unknown option/.test(said)
      ? "\nUpdate it with `claude update`."
      : "";
  if (result?.is_error) return `Claude Code failed: ${said || result.subtype}${fix}`;
  return `Claude Code ${describeExit(exit)}${result ? "" : " without an answer"}${said ? `: ${said}` : ". Run diagnose_agent."}${fix}`;
}

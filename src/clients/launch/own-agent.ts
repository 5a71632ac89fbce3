import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { UserError } from "../../system/user-error.ts";
import { type Invocation, MADE_UP_KEY, type Task } from "./task.ts";

/**
 * Starts any agent. It learns the addresses from its environment, or from `{placeholders}` in its arguments.
 * The variables of the three model SDKs are set too, so many agents need only the server's address.
 */
export function invokeAgent(args: readonly string[], task: Task): Invocation {
  const { home, modelUrl, model = "scripted", prompt, servers, toolTimeoutMs } = task;
  const [server] = Object.values(servers);
  const given: Record<string, string> = {
    model_url: modelUrl,
    model,
    prompt,
    mcp_config: join(home, "mcp.json"),
    server_url: server && "url" in server ? server.url : "",
    server_command: server && "command" in server ? JSON.stringify([server.command, ...server.args]) : "",
    tool_timeout_ms: String(toolTimeoutMs ?? ""),
  };
  const filled = (text: string, name: string): string => (Object.hasOwn(given, name) ? (given[name] ?? "") : text);
  return {
    args: args.map((arg) => arg.replace(/\{(\w+)\}/g, filled)),
    env: {
      ...Object.fromEntries(Object.entries(given).map(([name, value]) => [`RIG_${name.toUpperCase()}`, value])),
      ...{ ANTHROPIC_BASE_URL: modelUrl, OPENAI_BASE_URL: `${modelUrl}/v1`, GOOGLE_GEMINI_BASE_URL: modelUrl },
      ...{ ANTHROPIC_API_KEY: MADE_UP_KEY, OPENAI_API_KEY: MADE_UP_KEY, GEMINI_API_KEY: MADE_UP_KEY },
    },
    files: { "mcp.json": JSON.stringify({ mcpServers: servers }) },
  };
}

/** A command line as words. Quotes group, and nothing is expanded. */
export function splitCommand(line: string): string[] {
  const word = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;
  if (line.replace(word, "").trim() !== "") throw new UserError(`--command has a quote that is not closed: ${line}`);
  return (line.match(word) ?? []).map((text) => text.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

/** The agent runs in a new folder, so a word that is the path of a file here is made absolute. */
export function anchored(word: string): string {
  return /[./\\]/.test(word) && existsSync(word) ? resolve(word) : word;
}

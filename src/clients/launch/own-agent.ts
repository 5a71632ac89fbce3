import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { UserError } from "../../system/user-error.ts";
import { asText, valuesOf } from "./placeholders.ts";
import { apiVariables, type Invocation, type Task } from "./task.ts";

const GIVEN = [
  "model_url",
  "model",
  "prompt",
  "mcp_config",
  "server_url",
  "server_command",
  "tool_timeout_ms",
] as const;

/**
 * Starts any agent. It learns the addresses from its environment, or from `{placeholders}` in its arguments.
 * The variables of the three model SDKs are set too, so many agents need only the server's address.
 */
export function invokeAgent(args: readonly string[], task: Task): Invocation {
  const values = valuesOf(task);
  const given = new Map<string, string>(GIVEN.map((name) => [name, asText(values[name])]));
  const { env, files } = givenToAgents(task);
  return {
    args: args.map((arg) => arg.replace(/\{(\w+)\}/g, (text, name: string) => given.get(name) ?? text)),
    env: { ...env, ...apiVariables(task.modelUrl) },
    files,
  };
}

/** The `RIG_*` variables, and the file that `{mcp_config}` names. */
export function givenToAgents(task: Task): Pick<Invocation, "env" | "files"> {
  const values = valuesOf(task);
  return {
    env: Object.fromEntries(GIVEN.map((name) => [`RIG_${name.toUpperCase()}`, asText(values[name])])),
    files: { "mcp.json": JSON.stringify({ mcpServers: task.servers }) },
  };
}

/** A command line as words, or nothing if a quote is not closed. Quotes group, and nothing is expanded. */
export function wordsOf(line: string): string[] | undefined {
  const word = /(?:[^\s"']|"[^"]*"|'[^']*')+/g;
  if (line.replace(word, "").trim() !== "") return undefined;
  return (line.match(word) ?? []).map((text) => text.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

export function splitCommand(line: string): string[] {
  const words = wordsOf(line);
  if (!words) throw new UserError(`--command has a quote that is not closed: ${line}`);
  return words;
}

/** The agent runs in a new folder, so a word that is the path of a file in `folder` is made absolute. */
export function anchored(word: string, folder = "."): string {
  return /[./\\]/.test(word) && existsSync(resolve(folder, word)) ? resolve(folder, word) : word;
}

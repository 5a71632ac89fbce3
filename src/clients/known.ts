import { resolve } from "node:path";
import { didYouMean } from "../system/suggest.ts";
import { UserError } from "../system/user-error.ts";
import { series } from "../system/words.ts";
import { claudeCode } from "./claude-code.ts";
import { cline } from "./cline.ts";
import { codex } from "./codex.ts";
import { continueCli } from "./continue.ts";
import { copilot } from "./copilot.ts";
import { cursor } from "./cursor.ts";
import { desktop } from "./desktop.ts";
import { homeFolder } from "./folders.ts";
import { gemini } from "./gemini.ts";
import { kilo } from "./kilo.ts";
import { opencode } from "./opencode.ts";
import { OTHER, otherProgram, ownerOfFile } from "./other-programs.ts";
import { qwen } from "./qwen.ts";
import type { Client, ClientConfig, ConfigPlace, Host, RuledClient, RunnableClient } from "./types.ts";
import { vscode } from "./vscode.ts";

const CLIENTS: readonly Client[] = [
  desktop,
  claudeCode,
  cursor,
  vscode,
  codex,
  gemini,
  opencode,
  copilot,
  qwen,
  kilo,
  cline,
  continueCli,
];

export const CLIENT_CONFIGS: readonly ClientConfig[] = CLIENTS.flatMap(({ name, title, config }) =>
  config ? { name, title, ...config } : [],
);
export const RUNNABLE_CLIENTS: readonly RunnableClient[] = CLIENTS.flatMap(({ name, title, rules, launch }) =>
  launch ? { name, title, rules, ...launch } : [],
);
export const RULED_CLIENTS: readonly RuledClient[] = CLIENTS.flatMap(({ name, title, rules }) =>
  rules ? { name, title, ...rules } : [],
);

/** One config file, by its absolute path, and the client that reads it. */
export interface ConfigTarget extends ConfigPlace {
  client: ClientConfig;
  /** Means the servers that the file keeps for this project folder, not its own. */
  project?: string;
}

export function clientConfigNamed(typed: string): ClientConfig {
  const client = CLIENT_CONFIGS.find(({ name }) => name === typed.trim().toLowerCase());
  if (client) return client;
  if (typed === OTHER) return otherProgram();
  const names = CLIENT_CONFIGS.map(({ name }) => name);
  const runnable = RUNNABLE_CLIENTS.find(({ name }) => name === typed.trim().toLowerCase());
  const hint = runnable
    ? ` For ${runnable.title}, name its file with --client-config, if that keeps servers under mcpServers.`
    : didYouMean(typed, names);
  throw new UserError(`--client is ${JSON.stringify(typed)}. Use ${series(names, "or")}.${hint}`);
}

/** The file that `--client` and `--client-config` mean. Without `--client`, the file's name or content decides, or else it is Desktop. */
export function configTarget(
  flags: { client?: string; clientConfig?: string },
  host: Host = { platform: process.platform, env: process.env },
): ConfigTarget {
  const named = flags.client === undefined ? undefined : clientConfigNamed(flags.client);
  if (flags.clientConfig === undefined) {
    const client = named ?? clientConfigNamed(desktop.name);
    const place = client.locate(host);
    return { client, ...place, path: resolve(place.path) };
  }
  if (flags.clientConfig === "") throw new UserError("--client-config is empty. Give it the path of a config file.");
  const path = resolve(flags.clientConfig.replace(/^~(?=[\\/])/, () => homeFolder(host)));
  const owner = named ?? clientOfFile(path) ?? usualOwner(path, host) ?? ownerOfFile(path) ?? desktop.name;
  const client = typeof owner === "string" ? clientConfigNamed(owner) : owner;
  const note = `mcp-rig has no rules for this program, and takes it to read mcpServers as most clients do.`;
  return { client, path, ...(client.name === OTHER && { note }) };
}

/** The client that a variable such as `COPILOT_HOME` points at this file. */
function usualOwner(path: string, host: Host): ClientConfig | undefined {
  return CLIENT_CONFIGS.find(({ name, locate }) => name !== desktop.name && resolve(locate(host).path) === path);
}

/** The client that a file's absolute path gives away. */
export function clientOfFile(path: string): ClientConfig | undefined {
  return CLIENT_CONFIGS.find(({ ownFiles }) => ownFiles.test(path.replaceAll("\\", "/")));
}

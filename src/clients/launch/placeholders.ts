import { join } from "node:path";
import { isObject } from "../../system/json.ts";
import { MADE_UP_KEY, type Task } from "./task.ts";

/** `{name}`, or `{{name}}` for those very characters. `${NAME}` is the client's own to fill in. */
const PLACEHOLDER = /\{\{(\w+)\}\}|(?<!\$)\{([a-z_]\w*)\}/gi;

type Values = Readonly<Record<string, unknown>>;

/** What each placeholder stands for in one run. Those of a server are the first server's. */
export function valuesOf({ home, modelUrl, model = "scripted", prompt, servers, toolTimeoutMs }: Task) {
  const [name, server] = Object.entries(servers)[0] ?? [];
  const stdio = server && "command" in server ? server : undefined;
  return {
    home,
    model_url: modelUrl,
    model,
    api_key: MADE_UP_KEY,
    prompt,
    mcp_config: join(home, "mcp.json"),
    server_name: name,
    server_url: server && "url" in server ? server.url : undefined,
    server_command: stdio && [stdio.command, ...stdio.args],
    server_program: stdio?.command,
    server_args: stdio?.args,
    tool_timeout_ms: toolTimeoutMs,
    tool_timeout_s: toolTimeoutMs && toolTimeoutMs / 1000,
  };
}

export function placeholdersIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].flatMap(([, , name]) => name ?? []);
}

/** A value inside a text: a list as JSON, and nothing for one that this run lacks. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

export function fillText(text: string, values: Values): string {
  return text.replace(PLACEHOLDER, (_, escaped?: string, name?: string) =>
    name === undefined ? `{${escaped}}` : asText(values[name]),
  );
}

/** Fills in keys and texts. A text that is one placeholder becomes its value, of whatever type, or is left out. */
export function fillData(data: unknown, values: Values): unknown {
  if (Array.isArray(data)) return data.map((item) => fillData(item, values)).filter((item) => item !== undefined);
  if (isObject(data))
    return Object.fromEntries(
      Object.entries(data).map(([key, item]) => [fillText(key, values), fillData(item, values)]),
    );
  if (typeof data !== "string") return data;
  const [name] = placeholdersIn(data);
  return name !== undefined && data === `{${name}}` ? values[name] : fillText(data, values);
}

/** Reasons, common to several clients, why a server must keep its place. */
import { join } from "node:path";
import { namesIn } from "../../system/fs/leftovers.ts";
import { isObject } from "../../system/json.ts";
import { listAt, objectAt, valueAt } from "../../system/value-at.ts";
import type { Host } from "../types.ts";
import type { Scene } from "./types.ts";

/** A parsed file, or a part of one. */
export interface Source {
  file: string;
  value: unknown;
}

export const NEEDS_SIGN_IN = "It needs the client's sign-in.";

/** The events of hooks that can stop a call. */
export const BEFORE_A_CALL = /^(PreToolUse|BeforeTool|PermissionRequest)$/;
const AROUND_A_CALL = /^(Pre|Post)ToolUse|^(Before|After)Tool$|^Permission/;

export function sourcesOf({ read }: Scene, files: readonly string[], ...path: string[]): Source[] {
  return [...new Set(files)].map((file) => ({ file, value: valueAt(read(file), path) }));
}

/** The files in these folders whose names end so. */
export function filesIn(folders: readonly string[], ending: string): string[] {
  return folders.flatMap((folder) =>
    namesIn(folder)
      .filter((name) => name.endsWith(ending))
      .map((name) => join(folder, name)),
  );
}

/** Where administrators put a client's settings. */
export function systemFolder({ platform, env }: Host, names: { linux: string; mac: string; windows: string }): string {
  if (platform === "win32") return join(env.ProgramData || "C:\\ProgramData", names.windows);
  return platform === "darwin" ? join("/Library/Application Support", names.mac) : join("/etc", names.linux);
}

/** An entry has a key that only the client can obey. */
export function clientOnlyKey(entry: unknown, keys: readonly string[]): string | undefined {
  const key = keys.find((each) => valueAt(entry, [each]));
  if (key === undefined) return undefined;
  return /auth|scopes/i.test(key) ? NEEDS_SIGN_IN : `Only the client can act on its ${key}.`;
}

/** The client lets one server of a name replace or change another. Behind the front that would stop. */
export function nameClash(server: string, lists: readonly Source[]): string | undefined {
  const other = lists.find(({ value }) => valueAt(value, [server]) !== undefined);
  return other && `${other.file} has a server of the same name too, and the client must choose between them.`;
}

/** An agent's definition lists the tools that it may or may not use. */
export function namedByAgent(
  prefix: string,
  agents: readonly Source[],
  keys: readonly string[] = ["tools", "disallowedTools", "hooks"],
): string | undefined {
  const lists = (agent: unknown): string => JSON.stringify(keys.map((key) => valueAt(agent, [key])));
  const agent = agents.find(({ value }) => lists(value).includes(prefix));
  return agent && `${agent.file} names its tools.`;
}

/** A hook that runs for one of these tools, and would not for the front's. Each source is a map from event to hooks. */
export function missedHook(
  tools: readonly string[],
  front: string,
  hooks: readonly Source[],
  events: RegExp = AROUND_A_CALL,
): string | undefined {
  const isMissed = (matcher: string): boolean =>
    !runsFor(matcher, front) && tools.some((tool) => runsFor(matcher, tool));
  const hook = hooks.find(({ value }) => toolMatchers(value, events).some(isMissed));
  return hook && `A hook in ${hook.file} runs for its tools by name.`;
}

export function hookNotes(front: string, hooks: readonly Source[]): string[] {
  return hooks
    .filter(({ value }) => toolMatchers(value, AROUND_A_CALL).some((matcher) => runsFor(matcher, front)))
    .map(
      ({ file }) => `A hook in ${file} will see ${front} as the tool's name, and the real one in the argument "name".`,
    );
}

function toolMatchers(hooks: unknown, wanted: RegExp): string[] {
  const events = Object.keys(objectAt(hooks)).filter((event) => wanted.test(event));
  return events.flatMap((event) => listAt(hooks, event).filter(isObject)).map(({ matcher }) => String(matcher ?? ""));
}

function runsFor(matcher: string, tool: string): boolean {
  try {
    return matcher === "*" || new RegExp(matcher).test(tool);
  } catch {
    return matcher === tool;
  }
}

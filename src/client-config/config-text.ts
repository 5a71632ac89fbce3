import { isDeepStrictEqual } from "node:util";
import type { ConfigTarget } from "../clients/known.ts";
import type { DataPath } from "../data/issues.ts";
import type { Locate } from "../data/syntax.ts";
import { isObject, type JsonObject, own } from "../system/json.ts";
import { UserError } from "../system/user-error.ts";
import { valueAt } from "../system/value-at.ts";
import type { Format } from "./formats/format.ts";
import { json } from "./formats/json.ts";
import { type Position, positionAt } from "./formats/splice.ts";
import { toml } from "./formats/toml.ts";
import { serverListAt } from "./read-config.ts";

const FORMATS: Record<ConfigTarget["client"]["format"], Format> = { json, toml };

/** A config that does not parse, or whose servers are not a map. */
export class BrokenConfigError extends UserError {
  readonly reason: string;
  readonly position: Position;

  constructor(path: string, position: Position, reason: string) {
    super(`${path}:${position.line}:${position.column}: ${reason}\nThe file was left as it is.`);
    this.reason = reason;
    this.position = position;
  }
}

/** A config's text and its parsed value. An edit returns a new one, after checking that nothing else changed. */
export interface ConfigText {
  readonly target: ConfigTarget;
  readonly text: string;
  readonly root: JsonObject;
  readonly servers: ReadonlyMap<string, unknown>;
  positionOf(path: DataPath): Position;
  with(name: string, entry: JsonObject): ConfigText;
  /** Adds or replaces a server, copying its text from another config. */
  withCopy(name: string, from: ConfigText): ConfigText;
  without(names: readonly string[]): ConfigText;
  withoutEmptyContainer(): ConfigText;
}

/** Throws `BrokenConfigError`. */
export function parseConfig(target: ConfigTarget, text: string): ConfigText {
  const container = containerOf(target);
  const format = FORMATS[target.client.format];
  let locate: Locate | undefined;
  const positionOf = (path: DataPath): Position => {
    locate ??= format.locator(text);
    return positionAt(text, locate(path));
  };

  const parsed = format.parse(text);
  if ("errors" in parsed) {
    const [{ offset, message } = { offset: 0, message: "This does not parse." }] = parsed.errors;
    throw new BrokenConfigError(target.path, positionAt(text, offset), message);
  }
  const root = parsed.value;
  if (!isObject(root)) throw new BrokenConfigError(target.path, positionOf([]), "A config must be an object, in { }.");
  const list = serverListAt(root, container);
  if (list && !list.servers) {
    const reason = `${container.join(".")} must map each server's name to its settings.`;
    throw new BrokenConfigError(target.path, positionOf(container), reason);
  }
  const servers = list?.servers ?? new Map<string, unknown>();

  const edited = (next: string, expected: Iterable<readonly [string, unknown]>): ConfigText => {
    const result = tryParseConfig(target, next);
    if (result && saysTheSame(result, { target, root, servers: new Map(expected) })) return result;
    throw new UserError(`Cannot edit ${target.path} without changing something else in it, so it was left as it is.`);
  };
  const config: ConfigText = {
    target,
    text,
    root,
    servers,
    positionOf,
    with: (name, entry) =>
      isDeepStrictEqual(servers.get(name), entry)
        ? config
        : edited(format.set(text, container, name, entry), [...servers, [name, entry]]),
    withCopy: (name, from) =>
      edited(format.copy(text, container, name, from.text), [...servers, [name, from.servers.get(name)]]),
    without: (names) =>
      edited(
        format.remove(text, container, names),
        [...servers].filter(([name]) => !names.includes(name)),
      ),
    withoutEmptyContainer: () => edited(format.removeContainer(text, container), servers),
  };
  return config;
}

export function tryParseConfig(target: ConfigTarget, text: string): ConfigText | undefined {
  try {
    return parseConfig(target, text);
  } catch (error) {
    if (error instanceof BrokenConfigError) return undefined;
    throw error;
  }
}

/** Whether two configs hold the same servers and the same other settings. */
export function saysTheSame(a: ConfigText, b: Pick<ConfigText, "target" | "root" | "servers">): boolean {
  const settings = (root: JsonObject): unknown => without(root, containerOf(a.target));
  return isDeepStrictEqual(a.servers, b.servers) && isDeepStrictEqual(settings(a.root), settings(b.root));
}

export function hasContainer({ root, target }: ConfigText): boolean {
  return valueAt(root, containerOf(target)) !== undefined;
}

function containerOf({ client, project }: ConfigTarget): string[] {
  return (project === undefined ? undefined : client.projectContainer?.(project)) ?? [client.container];
}

/** Blanks what is at a path, so that it makes no difference whether it, or an object on the way to it, is there. */
function without(value: unknown, [key, ...rest]: readonly string[]): unknown {
  if (key === undefined) return undefined;
  const object = isObject(value) ? value : {};
  return { ...object, [key]: without(own(object, key), rest) };
}

import { isDeepStrictEqual } from "node:util";
import type { ConfigTarget } from "../clients/known.ts";
import type { DataPath } from "../data/issues.ts";
import type { Locate } from "../data/syntax.ts";
import { isObject, type JsonObject, own } from "../system/json.ts";
import { UserError } from "../system/user-error.ts";
import type { Format } from "./formats/format.ts";
import { json } from "./formats/json.ts";
import { toml } from "./formats/toml.ts";

const FORMATS: Record<ConfigTarget["client"]["format"], Format> = { json, toml };

/** A place in a file, counted from 1. */
export interface Position {
  line: number;
  column: number;
}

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

/** A client config's text and what it says. Each edit gives a new one, read back and checked to differ only as meant. */
export interface ConfigText {
  readonly target: ConfigTarget;
  readonly text: string;
  readonly root: JsonObject;
  readonly servers: ReadonlyMap<string, unknown>;
  positionOf(path: DataPath): Position;
  with(name: string, entry: JsonObject): ConfigText;
  /** With a server just as another text has it. */
  withCopy(name: string, from: ConfigText): ConfigText;
  without(names: readonly string[]): ConfigText;
  withoutEmptyContainer(): ConfigText;
}

/** Throws `BrokenConfigError`. */
export function parseConfig(target: ConfigTarget, text: string): ConfigText {
  const { container } = target.client;
  const format = FORMATS[target.client.format];
  let locate: Locate | undefined;
  const positionOf = (path: DataPath): Position => {
    locate ??= format.locator(text);
    return positionAt(text, locate(path));
  };

  const parsed = format.parse(text);
  if ("slips" in parsed) {
    const [{ offset, message } = { offset: 0, message: "This does not parse." }] = parsed.slips;
    throw new BrokenConfigError(target.path, positionAt(text, offset), message);
  }
  const root = parsed.value;
  if (!isObject(root)) throw new BrokenConfigError(target.path, positionOf([]), "A config must be an object, in { }.");
  const listed = Object.hasOwn(root, container) ? root[container] : {};
  if (!isObject(listed)) {
    const reason = `${container} must map each server's name to its settings.`;
    throw new BrokenConfigError(target.path, positionOf([container]), reason);
  }
  const servers = new Map(Object.entries(listed));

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
  const settings = (root: JsonObject): JsonObject => ({ ...root, [a.target.client.container]: undefined });
  return isDeepStrictEqual(a.servers, b.servers) && isDeepStrictEqual(settings(a.root), settings(b.root));
}

export function hasContainer({ root, target }: ConfigText): boolean {
  return own(root, target.client.container) !== undefined;
}

export function positionAt(text: string, offset: number): Position {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}

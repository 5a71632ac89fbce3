/** The names that Codex gives tools in code mode. */
import { createHash } from "node:crypto";
import { groups } from "../../../system/groups.ts";
import type { ListedTool } from "../../../toolset/listed-server.ts";
import { byCodePoint } from "./text.ts";

/** A name of 128 characters at most, less the `__` between its two parts. */
const ROOM = 126;

interface Naming {
  tool: ListedTool;
  namespace: string;
  name: string;
  /** What is hashed to tell the tool apart. */
  identity: string;
}

/**
 * The name of each tool, in the order in which Codex registers them. No server may list one name twice.
 * Two tools can still end up with one name, because they are told apart before the two parts are joined.
 */
export function codeModeNames(tools: readonly ListedTool[]): Map<ListedTool, string> {
  const namings = tools.map((tool): Naming => {
    const key = level(tool.server.key);
    const identity = `${serverIdentity(tool)}\0${tool.name}\0${tool.name}`;
    return { tool, namespace: key.startsWith("mcp__") ? key : `mcp__${key}`, name: level(tool.name), identity };
  });
  for (const group of groups(namings, ({ namespace }) => namespace)) {
    if (group.every(({ tool }) => tool.server === group[0].tool.server)) continue;
    for (const naming of group) {
      naming.namespace = naming.namespace.replace(/(__)?$/, `${hash(serverIdentity(naming.tool))}$1`);
    }
  }
  for (const group of groups(namings, ({ namespace, name }) => `${namespace} ${name}`)) {
    if (group.length > 1) for (const naming of group) naming.name += hash(naming.identity);
  }
  const taken = new Set<string>();
  namings.sort((a, b) => byCodePoint(a.identity, b.identity));
  return new Map(namings.map((naming) => [naming.tool, joined(...freeParts(naming, taken))]));
}

function freeParts({ namespace, name, identity }: Naming, taken: Set<string>): [string, string] {
  let parts: [string, string] = [namespace, name];
  for (let attempt = 0; parts.join("").length > ROOM || taken.has(parts.join("")); attempt++) {
    const ending = hash(attempt === 0 ? identity : `${identity}\0${attempt}`);
    const start = namespace.slice(0, ROOM - ending.length);
    parts = [start, name.slice(0, ROOM - ending.length - start.length) + ending];
  }
  taken.add(parts.join(""));
  return parts;
}

function joined(namespace: string, name: string): string {
  return namespace.endsWith("_") || name.startsWith("_") ? namespace + name : `${namespace}__${name}`;
}

function level(name: string): string {
  return name.replace(/\W/gu, "_") || "_";
}

function serverIdentity({ server: { key } }: ListedTool): string {
  return `${key}\0${key}\0`;
}

function hash(identity: string): string {
  return `_${createHash("sha1").update(identity).digest("hex").slice(0, 12)}`;
}

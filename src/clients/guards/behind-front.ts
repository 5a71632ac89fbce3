/** What a client's rules say of a tool that a front has renamed. */

import { textsAt } from "../../system/value-at.ts";
import { CALL_READ_TOOL, CALL_TOOL, SEPARATOR } from "../../toolset/names.ts";
import {
  DECISIONS,
  type Decision,
  type GuardedTool,
  type Guards,
  isGuard,
  type Rulebook,
  type Scene,
} from "./types.ts";

export const READ_ONLY = { readOnlyHint: true };
/** Stands for a tool that a server adds later, and so for what the rules say of the server as a whole. */
export const UNNAMED = "\0";
export const CALLER: GuardedTool = { name: CALL_TOOL };
export const READER: GuardedTool = { name: CALL_READ_TOOL, annotations: READ_ONLY };

export interface FrontedTool {
  /** The key of its server. */
  key: string;
  real: GuardedTool;
  /** Its name behind the front. */
  listed: string;
}

/**
 * The same books, in which the filter of an entry denies the tools that it names. Codex and Gemini CLI apply it only to what
 * is listed, and the front lists few of its tools.
 */
export function withEntryFilters(
  [base, ...others]: Guards["books"],
  servers: Scene["servers"],
  front: string,
): Guards["books"] {
  const hidden = (server: string): string[] =>
    ["disabled_tools", "excludeTools"]
      .flatMap((key) => textsAt(servers.get(server), key))
      .filter((name) => server !== front || name.includes(SEPARATOR));
  const filtered = (book: Rulebook): Rulebook => ({
    ...book,
    decide: (server, tool) => (hidden(server).includes(tool.name) ? "deny" : book.decide(server, tool)),
    patterns: (server) => [...book.patterns(server), ...hidden(server)],
  });
  return [filtered(base), ...others.map(filtered)];
}

/** The user may have written a rule for either of its names. */
export function decisionOn({ key, real, listed }: FrontedTool, book: Rulebook, front: string): Decision {
  const [old, renamed] = [book.decide(key, real), book.decide(front, { ...real, name: listed })];
  // A rule for all the front's tools, or for this name in any server, was not written for this tool.
  const broad = [book.decide(front, { ...real, name: UNNAMED }), book.decide(UNNAMED, { ...real, name: listed })];
  if (broad.includes(renamed)) return old;
  if (isGuard(old) || isGuard(renamed)) return isStricter(old, renamed) ? old : renamed;
  return renamed === "allow" ? renamed : old;
}

/** The book that guards a tool, and would let it run more freely through one of these tools of the front. */
export function bypassedBook(
  tool: FrontedTool,
  ways: readonly string[],
  books: readonly Rulebook[],
  front: string,
): Rulebook | undefined {
  const asCalled = ways.map((name) => [CALLER, READER].find((each) => each.name === name) ?? { ...tool.real, name });
  return books.find((book) => {
    const decision = decisionOn(tool, book, front);
    return isGuard(decision) && asCalled.some((way) => isStricter(decision, book.decide(front, way)));
  });
}

export function isStricter(one: Decision, other: Decision): boolean {
  return DECISIONS.indexOf(one) < DECISIONS.indexOf(other);
}

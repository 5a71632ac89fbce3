/**
 * A client's rules go by a tool's name, and behind the front it sees only `call_tool`. This works out the options and
 * the new rules under which no tool runs more freely than it did.
 */

import { CALLER, decisionOn, READ_ONLY, READER, UNNAMED } from "../../clients/guards/behind-front.ts";
import {
  DECISIONS,
  type Decision,
  type GuardedTool,
  isGuard,
  type Rule,
  type Rulebook,
} from "../../clients/guards/types.ts";
import { isReadOnly, requiresUser } from "../../modes/marks.ts";
import { admissionMatcher, toolMatcher } from "../../modes/select.ts";
import type { Settings } from "../../rig/settings.ts";
import { byListedName, prefixesOf } from "../../toolset/front-names.ts";
import { CALL_TOOL, SEPARATOR } from "../../toolset/names.ts";
import type { Tool } from "../../toolset/types.ts";

export interface GuardedServer {
  key: string;
  tools: readonly (GuardedTool & { _meta?: Record<string, unknown> })[];
}

/** The front that the rules are for. */
export interface Standing {
  name: string;
  books: readonly [Rulebook, ...Rulebook[]];
  settings: Settings;
  /** The user lets every read-only tool that has no guard run unasked. */
  allowReads?: boolean;
}

export interface Carried {
  /** Patterns for the options of these names. */
  deny: string[];
  direct: string[];
  pin: string[];
  rules: Map<Rulebook, Rule[]>;
  /** Every name that the front may list for a real tool. */
  listedNames: Set<string>;
  /** How many tools ran unasked and now go through a tool that the client asks about. */
  asksAnew: number;
  /** Whether the client will ask before `call_read_tool`. */
  asksForReads: boolean;
}

/** Why the rules for a server cannot be carried, if so. */
export function ruleObstacle({ key, tools }: GuardedServer, standing: Standing): string | undefined {
  const { name, books, settings } = standing;
  const [base] = books;
  if (tools.length > 0 && tools.every((tool) => base.decide(key, tool) === "deny")) {
    return `The rules in ${base.source} deny all its tools.`;
  }
  if (base.decide(name, CALLER) === "deny" && !(base.lastWins && base.write)) {
    return `The rules in ${base.source} would deny the tools of ${name}.`;
  }
  const kept = tools.filter((tool) => !isDenied(key, tool, standing));
  for (const book of books) {
    const own = kept.filter((tool) => needsOwnRule(book, key, tool, standing));
    if (own.length > 0 && !book.write)
      return `${book.source} guards ${own[0]?.name}, and mcp-rig cannot add a rule there.`;
    const isWhole =
      own.length > 0 && own.length === kept.length && needsOwnRule(book, key, { name: UNNAMED }, standing);
    if (isWhole && settings.mode === "dispatch")
      return `${book.source} guards all its tools, so each would stay listed.`;
  }
  return undefined;
}

/** The user may have let the front run unasked. That was said of the servers behind it then, not of this one. */
export function newcomerObstacle({ key, tools }: GuardedServer, { name, books }: Standing): string | undefined {
  const book = books.find(({ decide, asWritten = decide }) => {
    const wouldBeAsked = (tool: GuardedTool): boolean => asWritten(key, tool) === "default";
    return asWritten(name, CALLER) === "allow" && [...tools, { name: UNNAMED }].some(wouldBeAsked);
  });
  return (
    book &&
    `Its tools would run unasked, since ${book.source} allows ${CALL_TOOL} of ${name}. To move it, allow this whole server too, or take that rule out.`
  );
}

export function carryRules(servers: readonly GuardedServer[], given: Standing): Carried {
  const all = frontTools(servers);
  const standing = withNewNames(given, all);
  const { name, books, settings, allowReads } = standing;
  const [base] = books;
  const isServed = (tool: Tool): boolean =>
    (!settings.allow || admissionMatcher(settings.allow, name)(tool)) && !toolMatcher(settings.deny ?? [], name)(tool);
  const denied = all.filter(({ key, real }) => isDenied(key, real, standing));
  const served = all.filter((each) => !denied.includes(each) && isServed(each.tool));
  const isDispatch = settings.mode === "dispatch";
  const guarded = served.filter(({ key, real }) => books.some((book) => needsOwnRule(book, key, real, standing)));
  const [isDirect, isPinned] = [toolMatcher(settings.direct ?? [], name), toolMatcher(settings.pin ?? [], name)];
  const direct = served.filter(
    (each) => !isDispatch || guarded.includes(each) || isDirect(each.tool) || requiresUser(each.tool),
  );
  const forwarded = served.filter((each) => !direct.includes(each));

  /** The strictest decision on anything that a forwarder can reach, now or later. */
  function forwarding(book: Rulebook, forwarder: GuardedTool): Decision {
    const later = servers
      .map(({ key }) => ({ key, real: { name: UNNAMED, annotations: forwarder.annotations } }))
      .filter(({ key, real }) => !isWithheld(key, real, standing));
    const reached = [...forwarded.filter(({ tool }) => forwarder === CALLER || isReadOnly(tool)), ...later];
    const decisions = reached.map(({ key, real }) => book.decide(key, real));
    const strictest = DECISIONS.find((decision) => decisions.includes(decision)) ?? "default";
    return forwarder === READER && allowReads && strictest === "default" ? "allow" : strictest;
  }
  const forwarders = new Map(
    books.map((book) => [book, { read: forwarding(book, READER), any: forwarding(book, CALLER) }]),
  );
  const through = (book: Rulebook, tool: Tool): Decision | undefined =>
    forwarders.get(book)?.[isReadOnly(tool) ? "read" : "any"];

  // A tool that was allowed by name is listed too. A whole server would cost the context that the front is there to save.
  const pinned = forwarded.filter(({ key, real, tool }) =>
    books.some((book) => {
      const decision = book.decide(key, real);
      if (!book.write || through(book, tool) === decision) return false;
      return through(book, tool) === "deny" || isAllowedByName(book, key, real);
    }),
  );
  const listed = served.filter((each) => direct.includes(each) || pinned.includes(each) || isPinned(each.tool));

  const wanted = (book: Rulebook): [GuardedTool, Decision][] => [
    // The search reads only our own index.
    [
      { name: settings.searchToolName, annotations: READ_ONLY },
      forwarders.get(book)?.read === "deny" ? "deny" : "allow",
    ],
    ...(isDispatch ? [READER, CALLER] : []).map((each): [GuardedTool, Decision] => [each, forwarding(book, each)]),
    ...listed.map(({ key, real, tool }): [GuardedTool, Decision] => {
      const decision = book.decide(key, real);
      // --direct is there so that the client can ask, which a rule for the whole server would undo.
      const isAsked = isDirect(tool) && decision === "allow" && !book.lastWins && !isAllowedByName(book, key, real);
      return [{ ...real, name: tool.definition.name }, isAsked ? "default" : decision];
    }),
  ];
  const inBase = wanted(base);
  const rulesIn = (book: Rulebook): Rule[] =>
    wanted(book).flatMap(([tool, decision], at): Rule[] => {
      const now = book.decide(name, tool);
      const isInherited = book !== base && now === base.decide(name, tool) && base.write !== undefined;
      const inherited = inBase[at]?.[1] === "default" || !isInherited ? now : inBase[at]?.[1];
      const wouldLose = decision === "allow" && isGuard(now) && !book.lastWins;
      return decision === "default" || decision === inherited || wouldLose ? [] : [{ tool: tool.name, decision }];
    });

  const isAllowed = (forwarder: GuardedTool): boolean =>
    base.decide(name, forwarder) === "allow" || (forwarding(base, forwarder) === "allow" && base.write !== undefined);
  return {
    deny: denied.map(patternOf),
    direct: isDispatch ? guarded.map(patternOf) : [],
    pin: pinned.map(patternOf),
    rules: new Map(books.filter(({ write }) => write).map((book) => [book, rulesIn(book)])),
    listedNames: new Set(all.map(({ tool }) => tool.definition.name)),
    asksAnew: forwarded.filter(
      (each) =>
        !listed.includes(each) &&
        base.decide(each.key, each.real) === "allow" &&
        !isAllowed(isReadOnly(each.tool) ? READER : CALLER),
    ).length,
    asksForReads: isDispatch && !isAllowed(READER),
  };
}

export interface FrontTool {
  key: string;
  real: GuardedTool;
  /** As the front holds it. */
  tool: Tool;
}

export function frontTools(servers: readonly GuardedServer[]): FrontTool[] {
  const prefixes = prefixesOf(servers.map(({ key }) => key));
  const named = byListedName(
    servers.flatMap(({ key, tools }) =>
      tools.map((real) => ({ key, real, prefix: prefixes.get(key) ?? key, name: real.name })),
    ),
  );
  return [...named].map(([name, { key, real, prefix, longName }]) => ({
    key,
    real,
    tool: {
      definition: { inputSchema: { type: "object" }, ...real, name },
      target: prefix,
      origin: { server: key, name: real.name },
      longName,
    },
  }));
}

/** The same books, in which a rule for a tool's name behind the front counts as one for the tool. */
function withNewNames(standing: Standing, all: readonly FrontTool[]): Standing {
  const names = new Map(all.map(({ real, key, tool }) => [key + UNNAMED + real.name, tool.definition.name]));
  const withBoth = (book: Rulebook): Rulebook => ({
    ...book,
    decide(key, real) {
      const listed = names.get(key + UNNAMED + real.name);
      return listed === undefined ? book.decide(key, real) : decisionOn({ key, real, listed }, book, standing.name);
    },
  });
  const [base, ...others] = standing.books;
  return { ...standing, books: [withBoth(base), ...others.map(withBoth)] };
}

function isAllowedByName(book: Rulebook, key: string, tool: GuardedTool): boolean {
  return book.decide(key, tool) === "allow" && book.decide(key, { ...tool, name: UNNAMED }) !== "allow";
}

/** The tool's whole name, with whatever a pattern would read as a sign put in brackets. */
function patternOf({ real, tool }: FrontTool): string {
  return tool.target + SEPARATOR + real.name.replace(/[*?[{(|,"+\s]/g, "[$&]");
}

function isDenied(key: string, tool: GuardedTool, { books }: Standing): boolean {
  return books.every((book) => book.decide(key, tool) === "deny");
}

/** Whether a book guards a tool, and has no rule for all tools that guards the front as well. */
function isUncovered(book: Rulebook, key: string, tool: GuardedTool, { name, books }: Standing): boolean {
  const decision = book.decide(key, tool);
  const forwarders = tool.annotations?.readOnlyHint === true ? [CALLER, READER] : [CALLER];
  // Where the first book denies the front, we have to add a rule that lets it in.
  const coversFront = (each: GuardedTool): boolean =>
    book.decide(name, each) === decision && !(decision === "deny" && books[0].decide(name, each) === "deny");
  return isGuard(decision) && !forwarders.every(coversFront);
}

function needsOwnRule(book: Rulebook, key: string, tool: GuardedTool, standing: Standing): boolean {
  const { name, books } = standing;
  const [base] = books;
  const isInherited =
    book !== base &&
    book.decide(key, tool) === base.decide(key, tool) &&
    book.decide(name, CALLER) === base.decide(name, CALLER);
  return !isInherited && isUncovered(book, key, tool, standing);
}

/** The front withholds such a tool when it comes: see `bypassed-rules.ts`. */
function isWithheld(key: string, later: GuardedTool, standing: Standing): boolean {
  return standing.books.some((book) => isUncovered(book, key, later, standing));
}

/**
 * The user may have guarded a tool under its name behind the front. When its server leaves that front, this writes the
 * guard for the tool's own name, and says so of each guard that ends.
 */

import { isDisabled } from "../../client-config/entry-schema.ts";
import {
  CALLER,
  decisionOn,
  isStricter,
  READER,
  UNNAMED,
  withEntryFilters,
} from "../../clients/guards/behind-front.ts";
import {
  type Addition,
  type GuardedTool,
  type Guards,
  isGuard,
  type Rule,
  type Rulebook,
} from "../../clients/guards/types.ts";
import type { ConfigTarget } from "../../clients/known.ts";
import { toolMatcher } from "../../modes/select.ts";
import { groups } from "../../system/groups.ts";
import type { JsonObject } from "../../system/json.ts";
import { UserError } from "../../system/user-error.ts";
import { objectAt } from "../../system/value-at.ts";
import { series } from "../../system/words.ts";
import { prefixesOf } from "../../toolset/front-names.ts";
import { globsIn } from "../../toolset/glob.ts";
import { SEPARATOR } from "../../toolset/names.ts";
import { add } from "./additions.ts";
import { type FrontTool, frontTools } from "./carry-rules.ts";
import type { Draft } from "./draft.ts";
import { type Front, toolsSeen, type Undo } from "./generations.ts";
import { listIn } from "./give-back.ts";
import { keptOptions } from "./kept-options.ts";

export interface Leaving {
  front: Front;
  /** As in `Scope`. */
  folder?: string;
  /** The servers that leave it. */
  keys: readonly string[];
  /** The front's entry, unless what it says goes on holding for them. */
  entry?: unknown;
  undo?: Undo;
}

/** A rule for a server of the list that `project` names. */
export interface ReturnedRule {
  project?: string;
  key: string;
  addition: Addition;
}

export interface CarriedBack {
  rules: ReturnedRule[];
  notes: string[];
}

type ToolRule = Rule & { key: string };

/** The draft has the servers back in it, and gets the rules. */
export function carryBack(draft: Draft, target: ConfigTarget, leaving: Leaving): CarriedBack {
  const { name, project } = leaving.front.takenOver;
  const [rules, notes]: [ReturnedRule[], string[]] = [[], []];
  const guards = guardsAround(draft, target, leaving, notes);
  let { books } = guards;
  const present = listIn(target, draft.text(target.path), project).servers;
  const keys = leaving.keys.filter((key) => present.has(key));
  const tools = toolsOf(leaving, books).filter(({ key }) => keys.includes(key));
  const lacking = (book: Rulebook): ToolRule[] =>
    tools.flatMap(({ key, real, tool }): ToolRule[] => {
      const decision = decisionOn({ key, real, listed: tool.definition.name }, book, name);
      const isLost = (decision === "deny" || decision === "ask") && isStricter(decision, book.decide(key, real));
      return isLost ? [{ key, tool: real.name, decision }] : [];
    });

  // A rule that goes into one book holds in the narrower ones too, so they are read again after each.
  for (let at = 0; at < books.length; at++) {
    const book = books[at];
    const write = book?.writeForGood ?? book?.write;
    const wanted = book ? lacking(book) : [];
    if (!book || !write || wanted.length === 0) continue;
    const written = groups(wanted, ({ key }) => key).flatMap((own) =>
      write(own[0].key, own).map((addition) => ({ project, key: own[0].key, addition })),
    );
    addReturned(draft, target, written);
    rules.push(...written);
    books = guardsAround(draft, target, leaving, notes).books;
    const still = lacking(books[at] ?? book).map(ruleText);
    const held = wanted.map(ruleText).filter((text) => !still.includes(text));
    const [file = target.path] = written.flatMap(({ addition }) => ("file" in addition ? addition.file : []));
    if (held.length > 0)
      notes.push(
        `Your rules for the tools of ${name} go on under their own names, in ${file}: ${series(held, "and")}.`,
      );
  }

  const told = new Set<string>();
  const isNews = (text: string): boolean => !told.has(text) && Boolean(told.add(text));
  for (const book of books) {
    const lost = lacking(book).map(ruleText).filter(isNews);
    if (lost.length > 0) {
      notes.push(
        `Your rules for the tools of ${name} end here, and mcp-rig cannot write these into ${book.source}. Add them yourself: ${series(lost, "and")}.`,
      );
    }
    const freed = keys.filter((key) => isFreed(key, book, name)).filter(isNews);
    if (freed.length > 0) {
      notes.push(
        `A deny or ask rule for ${name} as a whole, or for its call tools, no longer holds for ${series(freed, "and")}. To keep it, write one for each in ${book.source}.`,
      );
    }
  }
  const others = [CALLER, ...tools.map(({ real, tool }) => ({ ...real, name: tool.definition.name }))]
    .map((tool) => guards.escapedGuard?.(name, tool, UNNAMED))
    .concat(isDisabled(leaving.entry) ? "It is switched off." : []);
  for (const reason of keys.length > 0 ? others.filter(Boolean) : []) {
    notes.push(`A guard on ${name} does not pass to ${series(keys, "and")}. ${reason}`);
  }
  return { rules, notes: [...new Set(notes), ...optionNotes(leaving, tools, books)] };
}

export function addReturned(draft: Draft, target: ConfigTarget, rules: readonly ReturnedRule[]): void {
  for (const { project, key, addition } of rules) {
    if ("fields" in addition) {
      const list = listIn(target, draft.text(target.path), project);
      draft.set(target.path, list.with(key, { ...objectAt(list.servers.get(key)), ...addition.fields }).text);
    } else if ("text" in addition) {
      const earlier = draft.text(addition.file);
      draft.set(addition.file, earlier === null ? addition.text : `${earlier}\n${addition.text}`);
    } else add(draft, addition);
  }
}

/** A broken file of some project must not keep the servers from coming back. */
function guardsAround(draft: Draft, target: ConfigTarget, { front, folder, entry }: Leaving, notes: string[]): Guards {
  const { name, project } = front.takenOver;
  const read = (path: string): JsonObject => {
    try {
      return draft.read(path);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      notes.push(`Any rule for the tools of ${name} in this file ends here: ${error.message.split("\n")[0]}`);
      return {};
    }
  };
  const servers = new Map([[name, entry], ...listIn(target, draft.text(target.path), project).servers]);
  const scene = { host: process, config: target.path, project: folder, folder: process.cwd(), servers, read };
  const guards = target.client.guards(scene);
  return { ...guards, books: withEntryFilters(guards.books, servers, name) };
}

/** The tools that the take-over saw, and those that came later and have a rule by name. */
function toolsOf({ front: { takenOver, mcpServers }, undo }: Leaving, books: readonly Rulebook[]): FrontTool[] {
  const prefixes = [...prefixesOf(Object.keys(mcpServers))];
  const seen = prefixes.map(([key]) => ({
    key,
    tools: toolsSeen(undo, takenOver.project, key).map(
      (tool): GuardedTool => ({ name: String(objectAt(tool).name), annotations: objectAt(tool, "annotations") }),
    ),
  }));
  const known = frontTools(seen);
  const named = new Set(books.flatMap((book) => book.patterns(takenOver.name)).filter((name) => !/[*?]/.test(name)));
  for (const { tool } of known) named.delete(tool.definition.name);
  const later = prefixes.map(([key, prefix]) => ({
    key,
    tools: [...named]
      .filter((name) => name.startsWith(prefix + SEPARATOR))
      .map((name) => ({ name: name.slice((prefix + SEPARATOR).length) })),
  }));
  return [...known, ...frontTools(later)];
}

/** Whether a rule for the front's own tools guards a server more than its own rules do. */
function isFreed(key: string, book: Rulebook, front: string): boolean {
  return [CALLER, READER].some((forwarder) => {
    const decision = book.decide(front, forwarder);
    const others = [book.decide(UNNAMED, forwarder), book.decide(key, { ...forwarder, name: UNNAMED })];
    return isGuard(decision) && others.every((other) => isStricter(decision, other));
  });
}

function optionNotes(
  { front: { takenOver }, entry }: Leaving,
  tools: readonly FrontTool[],
  [base]: readonly Rulebook[],
): string[] {
  const deny = entry ? keptOptions(takenOver, entry).deny : undefined;
  if (!deny) return [];
  const isDenied = toolMatcher(globsIn(deny), takenOver.name);
  const open = tools.filter(({ key, real, tool }) => isDenied(tool) && base?.decide(key, real) !== "deny");
  const names = open.map(({ key, real }) => `${real.name} of ${key}`);
  return names.length > 0 ? [`--deny no longer keeps ${series(names, "and")} from the model.`] : [];
}

function ruleText({ key, tool, decision }: ToolRule): string {
  return `${decision} ${tool} of ${key}`;
}

/** Why a tool that a task needs never reached the server. */
import { matches } from "../../match/match.ts";
import { eventsNamed } from "../../probe/harness/test-server.ts";
import type { CallPattern } from "../../report/verify/expectations.ts";
import { clip, count, series } from "../../system/words.ts";
import { CALL_TOOL } from "../../toolset/names.ts";
import { schemaIssues } from "../../toolset/validate.ts";
import type { Served } from "../served.ts";
import { type Trace, turnsOf } from "../trace.ts";
import { type Attempt, attemptsIn, namesIn, type Search, searchesIn } from "./doings.ts";
import type { Miss } from "./steps.ts";

/** `mayFollow`: the tool comes only with another call, so a miss of that call is the cause. */
export function whyUncalled(wanted: CallPattern, trace: Trace, served: Served): Miss & { mayFollow?: true } {
  const tools = served.everyTool.filter(({ names }) => wanted.fits(names));
  const isWanted = (name: string): boolean => tools.some(({ names }) => names.includes(name)) || wanted.fits([name]);
  const what = clip(series(wanted.tools, "or"), 200);
  const turns = turnsOf(trace);
  const searches = searchesIn(trace, served);

  const isShown = (test: (name: string) => boolean): boolean =>
    turns.some(({ offer }) => offer.tools.some(({ name }) => test(name)));
  const fetched = eventsNamed(trace.events, "list_tools").flatMap((page) => page.tools ?? []);
  /** Codex names no tool that it holds back. */
  const isBehindFinder = (test: (name: string) => boolean): boolean =>
    turns.some(
      ({ offer: { finder, deferred } }) =>
        finder && (["code", "tool_search"].includes(finder) ? fetched : deferred).some(test),
    );
  const isWithinReach = (name: string): boolean =>
    [isShown, isBehindFinder].some((has) => has((other) => other === name));

  // The client may cut a search's result before the hit.
  const read = new Set(turns.flatMap(({ results }) => results).flatMap(({ text }) => namesIn(text, served)));
  const isFound = searches.some(({ by, hits }) =>
    hits.some((name) => isWanted(name) && (by === "client" || read.has(served.nameOf(name) ?? name))),
  );
  if (isShown(isWanted) || isFound) {
    const attempts = attemptsIn(trace, served);
    const attempt = attempts.findLast(({ tool }) => tool !== undefined && isWanted(tool));
    if (attempt && attempt.result === undefined && trace.cut_short !== undefined)
      return { step: "called", reason: `The model called ${what} only in its last reply.` };
    if (attempt) return whyRefused(attempt, wanted, served);
    const others = [
      ...new Set(attempts.map(({ tool, named }) => tool ?? `the unknown name ${JSON.stringify(named)}`)),
    ].filter((tool) => tool !== served.searchTool);
    const instead = others.length > 0 ? ` It called ${clip(series(others, "and"), 200)}.` : "";
    const isCallable = isShown(isWanted) || isBehindFinder(isWanted) || isWithinReach(CALL_TOOL);
    const had = isCallable
      ? `The model had ${what}, and did not call it.`
      : `A search found ${what}, but the client never offered it as a tool.`;
    return { step: "called", reason: had + instead };
  }

  if (tools.length > 0 && tools.every(({ state }) => state !== "served")) {
    return tools.some(({ state }) => state === "absent")
      ? { step: "offered", reason: `The server adds ${what} only after another call.`, mayFollow: true }
      : { step: "offered", reason: `--allow or --deny withholds ${what}.` };
  }
  const hasServerSearch = served.mode !== "full" && tools.length > 0 && isWithinReach(served.searchTool);
  if (hasServerSearch || isBehindFinder(isWanted)) return whyUnfound(what, searches, attemptsIn(trace, served), served);
  if (trace.other_search)
    return {
      step: "found",
      reason: `The model never got ${what}. Whether it used ${trace.other_search} cannot be told.`,
    };
  return { step: "offered", reason: whyUnoffered(what, trace, fetched.some(isWanted)) };
}

function whyUnfound(what: string, searches: readonly Search[], attempts: readonly Attempt[], served: Served): Miss {
  if (searches.length > 0) {
    const queries = searches.slice(0, 4).map(({ query }) => JSON.stringify(clip(query, 80)));
    return { step: "found", reason: `No search gave the model ${what}. It searched for ${series(queries, "and")}.` };
  }
  const failed = attempts.find(({ tool }) => tool === served.searchTool);
  const how = failed ? `the model's call of that failed${quoted(failed.result)}` : "the model never searched.";
  return { step: "searched", reason: `${what} was behind a search, and ${how}` };
}

function whyUnoffered(what: string, trace: Trace, wasFetched: boolean): string {
  if (wasFetched) return `The client fetched ${what}, but gave the model no way to it.`;
  const page = eventsNamed(trace.events, "list_tools").at(-1);
  if (!page) return `The client got no list of tools, so the model never had ${what}.`;
  if (page.complete) return `${what} is not listed, and the model had no search that finds it.`;
  return `The client fetched ${count(page.delivered_count ?? 0)} of ${count(page.tool_count ?? 0)} tools, and ${what} was not among them.`;
}

/** Some clients check arguments themselves, and then the server never hears of the call. */
function whyRefused(attempt: Attempt, wanted: CallPattern, { everyTool }: Served): Miss {
  const { named, tool = named, arguments: args, malformed, wasOffered, result } = attempt;
  if (malformed !== undefined)
    return {
      step: "arguments",
      reason: `The model's arguments for ${tool} were not a JSON object: ${clip(malformed, 200)}`,
    };
  const schema = everyTool.find(({ names }) => names.includes(tool))?.definition.inputSchema ?? {};
  const isWrong =
    args && (schemaIssues(schema, args).length > 0 || (wanted.arguments && !matches(wanted.arguments, args)));
  if (!wasOffered) {
    const reason = `The model called ${tool}, which the client had not offered and did not pass on${quoted(result)}`;
    return { step: "called", reason };
  }
  return isWrong
    ? {
        step: "arguments",
        reason: `The model called ${tool} with wrong arguments, and the client refused${quoted(result)}`,
      }
    : { step: "called", reason: `The model called ${tool}, but the call did not reach it${quoted(result)}` };
}

function quoted(result: string | undefined): string {
  return result ? `: ${clip(result.replace(/\s+/g, " "), 200)}` : ".";
}

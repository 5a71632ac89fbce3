/** Plays a recorded model to a live client and server, for as long as it is shown what it was shown then. */
import { encodeReply } from "../../model/server.ts";
import type { Reply } from "../../model/types.ts";
import { clip, plural, series, shortlist } from "../../system/words.ts";
import { Halt } from "../halt.ts";
import { offerOf, resultsOf, type Viewer } from "../proxy/exchanges.ts";
import type { Replier } from "../proxy/proxy.ts";
import { type Exchange, type Offer, type Trace, type Turn, turnsOf } from "../trace.ts";

export function replayer(recorded: Trace, viewer: Viewer): Replier {
  const turns = playable(recorded);
  const sides = recorded.exchanges.filter(({ side }) => side);
  let step = 0;
  return async (ask) => {
    const { received } = ask;
    const [only] = turns;
    // A client that offered no tool at all had a conversation that looks like a side request.
    const isToolless = turns.length === 1 && only?.offer.tools.length === 0 && !only.offer.finder;
    if (ask.isSide) return encodeReply(received, replyOf(isToolless ? only : sides.shift()));
    const then = turns[step++];
    const difference = !then
      ? "the client asks the model again, where the recording ends"
      : (resultsDifference(then.results, resultsOf(ask, viewer), turns[step - 2]) ??
        offerDifference(then.offer, offerOf(ask.request, viewer)));
    if (difference) throw new Halt("departed", `At request ${step} ${difference}.`);
    return encodeReply(received, replyOf(then));
  };
}

/** Says so if the client left sooner than it did in the recording. */
export function earlyEnd(recorded: Trace, live: Trace, crash: string | undefined): string | undefined {
  const [then, now] = [playable(recorded).length, turnsOf(live).length];
  return now < then
    ? `The client left after ${plural(now, "request")}, and the recording has ${then}${crash ? `; it ${crash}` : "."}`
    : undefined;
}

/** A reply that broke off was asked for again, and its results count for the request that took its place. */
function playable(trace: Trace): Turn[] {
  const turns: Turn[] = [];
  let carried: Turn["results"] = [];
  const all = turnsOf(trace);
  for (const turn of all) {
    const results = [...carried, ...turn.results];
    const wasAskedAgain = turn.failure !== undefined && turn.failure.status < 400 && turn !== all.at(-1);
    carried = wasAskedAgain ? results : [];
    if (!wasAskedAgain) turns.push({ ...turn, results });
  }
  return turns;
}

function replyOf(exchange: Exchange | undefined): Reply {
  if (!exchange) return { text: "Done.", usage: { input: 1, output: 0 } };
  const { reply, failure, usage } = exchange;
  if (!reply) return { error: { status: Math.max(400, failure?.status ?? 0), message: failure?.message ?? "" } };
  return { text: reply.text || undefined, calls: reply.calls, usage };
}

function resultsDifference(then: Turn["results"], now: Turn["results"], before: Turn | undefined): string | undefined {
  if (then.length !== now.length)
    return `the model gets ${plural(now.length, "result")}, and the recording has ${then.length}`;
  // Some clients give the results of one turn in the order in which they finished.
  const left = now.map(({ text }) => text);
  const at = then.findIndex(({ text }) => !left.includes(text) || left.splice(left.indexOf(text), 1).length === 0);
  const [was, is] = [then[at]?.text, now[at]?.text];
  if (was === undefined || is === undefined) return undefined;
  const call = before?.reply?.calls[at];
  let same = 0;
  while (same < was.length && was[same] === is[same]) same++;
  const from = Math.max(0, same - 30);
  const excerpt = (text: string): string => `${from > 0 ? "…" : ""}${clip(text.slice(from).replace(/\s+/g, " "), 120)}`;
  return `the result of ${call?.kind === "function" ? call.name : "a call"} is \`${excerpt(is)}\`, and the recording has \`${excerpt(was)}\``;
}

function offerDifference(then: Offer, now: Offer): string | undefined {
  if (then.finder !== now.finder)
    return `the client's search is ${now.finder ?? "off"}, and in the recording ${then.finder ?? "off"}`;
  const digests = ({ tools, deferred }: Offer): Map<string, string> =>
    new Map([
      ...deferred.map((name) => [name, ""] as const),
      ...tools.map(({ name, digest }) => [name, digest] as const),
    ]);
  const [was, is] = [digests(then), digests(now)];
  const changes = [
    ["no longer offered", [...was.keys()].filter((name) => !is.has(name))],
    ["newly offered", [...is.keys()].filter((name) => !was.has(name))],
    [
      "offered another definition of",
      [...is].filter(([name, digest]) => (was.get(name) ?? digest) !== digest).map(([name]) => name),
    ],
  ] as const;
  const said = changes
    .filter(([, names]) => names.length > 0)
    .map(([how, names]) => `${how} ${series(shortlist(names, 4), "and")}`);
  return said.length > 0 ? `the model is ${said.join(", and ")}` : undefined;
}

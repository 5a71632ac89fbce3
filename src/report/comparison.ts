import { clientName } from "../events/describe.ts";
import { count, plural, series, shortlist } from "../system/words.ts";
import { type ClientActivity, hasGap, onlyBreaksOff } from "./client-activity.ts";
import { listedTokens } from "./cost.ts";
import { type Cut, cutter } from "./cut.ts";
import type { Comparison, Cost, Listing } from "./types.ts";

const MOST_TOOLSETS = 100;

/** The sums over some runs of one mode. */
interface Runs {
  mode: string;
  count: number;
  tokens: number;
  searches: number;
  calls: number;
  canSearch: boolean;
  /** Why `tokens` is only a part of their cost. */
  unknown?: string;
  /** The latest listing that its client did not fetch to the end. */
  short?: Listing;
  catalogSize?: number;
  clients: Set<string>;
  servers: Set<string>;
}

/** A mode's runs that searched or called, and those that only listed, such as a client's spare copy of a server. */
type ModeRuns = Partial<Record<"busy" | "idle", Runs>>;

export interface Comparing {
  add(session: ClientActivity, footprint: Listing & Cost): void;
  result(): Comparison[];
}

/** Compares what the modes cost, among the runs that were served the same tools. */
export function startComparing(isWhole: boolean): Comparing {
  const cut = cutter(isWhole);
  const toolsets = new Map<string, Map<string, ModeRuns>>();
  return {
    add(session, footprint) {
      const { mode, calls, searchOffered, server_name: name = "", served } = session;
      // Under --passthrough the server goes by its key, and behind the front that key is an upstream's.
      const upstreams = [...served.upstreams].sort().join(", ");
      const key = upstreams || (served.catalogSize ? `\0${served.catalogSize}` : name);
      if (!toolsets.has(key) && toolsets.size === MOST_TOOLSETS && !isWhole) return;
      const modes = toolsets.get(key) ?? new Map<string, ModeRuns>();
      const ofMode = modes.get(mode) ?? {};
      toolsets.set(key, modes.set(mode, ofMode));
      const kind = calls + footprint.searches > 0 ? "busy" : "idle";
      const runs = ofMode[kind] ?? noRuns(mode);
      ofMode[kind] = runs;

      runs.count++;
      runs.tokens += (listedTokens(footprint) ?? 0) + (footprint.found_est_tokens ?? 0);
      runs.searches += footprint.searches;
      runs.calls += calls;
      runs.canSearch ||= searchOffered || footprint.searches > 0;
      runs.unknown ??= whyUnknown(session, footprint);
      if (footprint.complete === false) runs.short = footprint;
      if (!upstreams) runs.catalogSize = served.catalogSize;
      if (session.client) runs.clients.add(cut(clientName({ client: session.client }), 60));
      runs.servers.add(cut(upstreams || name, 60));
    },

    result() {
      const compared = [...toolsets.values()].filter((modes) => modes.size > 1);
      return compared.map((modes) => {
        const ranked = [...modes.values()].flatMap(({ busy, idle }) => busy ?? idle ?? []);
        ranked.sort((a, b) => mean(a) - mean(b));
        return compare(ranked, toolsets.size > 1, cut);
      });
    },
  };
}

function noRuns(mode: string): Runs {
  return { mode, count: 0, tokens: 0, searches: 0, calls: 0, canSearch: false, clients: new Set(), servers: new Set() };
}

function whyUnknown(session: ClientActivity, footprint: Listing & Cost): string | undefined {
  if (footprint.found_est_tokens === undefined) return "does not say what its searches returned";
  if (footprint.total_est_tokens === undefined) return "does not have its listing";
  return hasGap(session) && !onlyBreaksOff(session) ? "lacks events" : undefined;
}

function mean({ tokens, count: runs }: Runs): number {
  return Math.round(tokens / runs);
}

function compare(ranked: readonly Runs[], namesServer: boolean, cut: Cut): Comparison {
  const name = ({ mode }: Runs): string => `${cut(mode, 20)} mode`;
  const least = Math.min(...ranked.map(mean));
  const lowest = ranked.filter((runs) => mean(runs) === least);
  const isOpen = lowest.some(({ unknown }) => unknown !== undefined);
  const servers = [...new Set(ranked.flatMap((runs) => [...runs.servers]))];
  const caveats = caveatsOf(ranked, lowest, servers, name);

  const size = ranked[0]?.catalogSize;
  const served = [servers[0], size && plural(size, "tool")].filter(Boolean).join(" with ");

  const figure = (runs: Runs): string => `${runs.unknown ? "at least " : ""}${count(mean(runs))}`;
  const perRun = ranked.some((runs) => runs.count > 1) ? " a run" : "";
  function verdict(): string {
    if (isOpen) {
      const costs = ranked.map((runs, at) => `${name(runs)} ${figure(runs)}${at === 0 ? ` tokens${perRun}` : ""}`);
      return `Cannot tell which mode was cheapest: ${costs.join(", ")}.`;
    }
    const savings = ranked.slice(lowest.length).map((runs) => {
      const saved = mean(runs) - least;
      const share = Math.floor((100 * saved) / mean(runs));
      const by = `${runs.unknown ? "at least " : ""}${count(saved)}${share > 0 && share <= 100 ? ` (${share}%)` : ""}`;
      return `${by} fewer than ${name(runs)}`;
    });
    const who = series(lowest.map(name), "and");
    const was = lowest.length > 1 ? "cost the same" : "was cheapest";
    const cost = [`about ${plural(least, "token")}${perRun}`, series(savings, "and")].filter(Boolean).join(", ");
    return caveats.length > 0
      ? `These runs are not like for like. As they went, ${who} ${was}: ${cost}.`
      : `${who} ${was}: ${cost}.`;
  }

  return {
    server_name: servers[0] || undefined,
    modes: ranked.map((runs) => ({
      mode: runs.mode,
      est_tokens: mean(runs),
      at_least: runs.unknown === undefined ? undefined : true,
      run_count: runs.count,
    })),
    cheapest: isOpen || lowest.length > 1 ? undefined : lowest[0]?.mode,
    text: `${namesServer && served ? `For ${served}: ` : ""}${verdict()}`,
    caveats: [
      ...ranked.flatMap((runs) => (runs.unknown ? `The log of ${name(runs)} ${runs.unknown}.` : [])),
      ...caveats,
    ],
  };
}

/** What, beside the modes, could be the cause of the difference. */
function caveatsOf(
  ranked: readonly Runs[],
  lowest: readonly Runs[],
  servers: readonly string[],
  name: (runs: Runs) => string,
): string[] {
  const callsOf = (runs: Runs): number => Math.round((10 * runs.calls) / runs.count) / 10;
  const mostCalls = Math.max(...ranked.map(callsOf));
  const clients = new Set(ranked.flatMap((runs) => [...runs.clients]));
  const isSameClients = ranked.every((runs) => runs.clients.size === 0 || runs.clients.size === clients.size);
  const some = (items: readonly string[]): string => series(shortlist(items, 5), "and");

  function ofMode(runs: Runs): string | undefined {
    if (runs.short) {
      const { est_tokens: whole } = runs.short;
      const rest = whole === undefined ? "" : `; all of it is about ${plural(whole, "token")}`;
      return `In ${name(runs)} a client fetched only a part of the list${rest}.`;
    }
    // Less work flatters only a mode that pays for each search.
    if (!runs.canSearch || !lowest.includes(runs)) return undefined;
    if (runs.searches === 0) return `In ${name(runs)} the client never searched, and each search adds to the cost.`;
    if (callsOf(runs) === mostCalls) return undefined;
    return `In ${name(runs)} the client did less: ${plural(callsOf(runs), "call")} against ${count(mostCalls)}.`;
  }

  return [
    ...ranked.flatMap((runs) => ofMode(runs) ?? []),
    ...(isSameClients ? [] : [`The modes had different clients: ${some([...clients])}.`]),
    ...(servers.length > 1 ? [`The servers have different names: ${some(servers)}.`] : []),
  ];
}

import type { LogEvent } from "../events/log-event.ts";
import type { ClientActivity } from "./client-activity.ts";
import type { Cost, Listing } from "./types.ts";

/** What a session's cost is worked out from. */
export interface CostCount {
  /** The tokens that searches returned, and the number of definitions. */
  tokens: number;
  hits: number;
  /** Results of the search tool; those of them that succeeded and have no size; searches that found nothing. */
  results: number;
  unmeasured: number;
  empty: number;
  /** The tokens of the latest listing that was fetched before any search had found a tool. */
  listedBefore?: number;
  /** How many tools of the latest listing a search had found. */
  listedHits: number;
}

export function startCostCount(): CostCount {
  return { tokens: 0, hits: 0, results: 0, unmeasured: 0, empty: 0, listedHits: 0 };
}

export function countCost({ cost, searchTool, found }: ClientActivity, event: LogEvent): void {
  if (event.event === "search") {
    cost.hits += event.results.length;
    if (event.results.length === 0) cost.empty++;
  } else if (event.event === "tool_result" && event.tool === searchTool) {
    cost.results++;
    if (event.found_est_tokens !== undefined) cost.tokens += event.found_est_tokens;
    else if (event.outcome === "ok") cost.unmeasured++;
  } else if (event.event === "list_tools") {
    if (cost.hits === 0) cost.listedBefore = fetchedTokens(event);
    if ((event.page ?? 1) === 1) cost.listedHits = 0;
    if (found) cost.listedHits += event.tools?.filter((name) => found.has(name)).length ?? 0;
  }
}

/** Counts a search whose result had no size, from the reply that followed it in a debug log. */
export function countLateFound({ cost }: ClientActivity, tokens: number): void {
  if (tokens === 0) return; // It is among the empty ones.
  cost.unmeasured--;
  cost.tokens += tokens;
}

/** A run costs its listing, plus the definitions that its searches returned. */
export function costOf(session: ClientActivity, searches: number): Cost {
  const { cost, listing = {} } = session;
  const isKnown = cost.unmeasured <= cost.empty && (cost.results > 0 || searches <= cost.empty);
  if (!isKnown) return { searches };
  const fetched = fetchedTokens(listing);
  if (fetched === undefined) return { searches, found_est_tokens: cost.tokens };
  const overlap = session.mode === "dynamic" ? overlapOf(cost, fetched) : 0;
  return {
    searches,
    found_est_tokens: cost.tokens,
    overlap_est_tokens: overlap || undefined,
    total_est_tokens: fetched + cost.tokens - overlap,
  };
}

/** The listing's share of a total: what was fetched, less what already counts as found. */
export function listedTokens(row: Listing & Cost): number | undefined {
  const fetched = fetchedTokens(row);
  return fetched === undefined ? undefined : fetched - (row.overlap_est_tokens ?? 0);
}

export function fetchedTokens(listing: Listing): number | undefined {
  return listing.delivered_est_tokens ?? listing.est_tokens;
}

/**
 * How much of a `dynamic` listing searches returned as well. That is its growth, but never more than they returned: a
 * listed definition may have an `outputSchema`, which a hit lacks. Without an earlier listing, hits count at their mean.
 */
function overlapOf({ tokens, hits, listedBefore, listedHits }: CostCount, fetched: number): number {
  if (listedHits === 0) return 0;
  const growth = listedBefore === undefined ? Math.round((listedHits * tokens) / hits) : fetched - listedBefore;
  return Math.max(0, Math.min(growth, tokens, fetched));
}

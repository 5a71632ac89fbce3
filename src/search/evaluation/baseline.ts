/** What a change to the tools won and lost, against the JSON of an earlier run. */
import * as z from "zod";
import { readDataFile } from "../../data/data-file.ts";
import { UserError } from "../../system/user-error.ts";
import { DEPTH, OUR_SEARCH } from "./scores.ts";

const ranked = z.object({
  query: z.string(),
  /** From a self-check: whose words these are, and which. */
  tool: z.string().optional(),
  by: z.enum(["name", "sentence"]).optional(),
  /** Of the first relevant hit, from 1. Null if there is none in the first five. */
  rank: z.number().int().min(1).nullable(),
});
const scored = z.object({
  search: z.string().default(OUR_SEARCH),
  version: z.string().nullish(),
  model: z.string().nullish(),
  ranked_by: z.enum(["endpoint", "built-in"]).optional(),
  ranks: z.array(ranked).optional(),
});
const baselineSchema = scored.extend({ searches: z.array(scored).optional() });

export type Ranked = z.infer<typeof ranked>;
export type Earlier = z.infer<typeof scored> & { ranks: Ranked[] };
export type Labelled = Ranked & { relevant: readonly string[] };
export type Change = Labelled & { before: number | null };

export interface Comparison {
  /** How many queries both runs have, and how many only one of them has. */
  compared: number;
  uncompared: number;
  won: Change[];
  lost: Change[];
  /** In a self-check: what is missed of a tool that is new or renamed, or has only now a description. */
  new_misses: Labelled[];
}

/** Each search that an earlier run scored, by its name. */
export async function readBaseline(path: string): Promise<Map<string, Earlier>> {
  const { searches, ...only } = await readDataFile(path, "the baseline", baselineSchema);
  const earlier = (searches ?? [only]).flatMap(({ ranks, ...about }) => (ranks ? [{ ...about, ranks }] : []));
  if (earlier.length === 0) {
    throw new UserError(`The baseline ${path} has no "ranks". Save one with --json, from --eval or --self-check.`);
  }
  return new Map(earlier.map((each) => [each.search, each]));
}

/** 0 for first, 1 for among the first five, 2 for missed. A move within one of these changes neither hit@1 nor hit@5. */
export function standing(rank: number | null): number {
  return rank === 1 ? 0 : rank !== null && rank <= DEPTH ? 1 : 2;
}

export function compareRanks(before: readonly Ranked[], now: readonly Labelled[]): Comparison {
  const earlier = byIdentity(before);
  const current = [...byIdentity(now)];
  const changes = current.flatMap(([key, each]) => {
    const old = earlier.get(key);
    return old ? [{ ...each, before: old.rank }] : [];
  });
  return {
    compared: changes.length,
    uncompared: before.length + now.length - 2 * changes.length,
    won: changes.filter(({ rank, before }) => standing(rank) < standing(before)),
    lost: changes.filter(({ rank, before }) => standing(rank) > standing(before)),
    new_misses: current.flatMap(([key, each]) => (each.by && each.rank === null && !earlier.has(key) ? each : [])),
  };
}

/** A labelled query is known by its text, so that a tool can be renamed; a tool's own words by the tool, so that they can change. */
function byIdentity<T extends Ranked>(ranks: readonly T[]): Map<string, T> {
  const seen = new Map<string, number>();
  return new Map(
    ranks.map((each) => {
      const text = each.query.normalize("NFKC").replace(/\s+/g, " ").trim();
      const key = each.by ? `${each.by} ${each.tool}` : `query ${text}`;
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return [`${seen.get(key)} ${key}`, each];
    }),
  );
}

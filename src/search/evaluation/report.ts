/** Puts questions to a search, ours or a client's, and gives what `--json` prints of it. */
import {
  type Change,
  type Comparison,
  compareRanks,
  type Earlier,
  type Labelled,
  type Ranked,
  standing,
} from "./baseline.ts";
import { DEPTH, type Outcome, type Question, rankOf, type Scores, scoreOutcomes } from "./scores.ts";
import { type Shadow, shadowsIn } from "./self-check.ts";

/** Which search it is. A client has a version and a model, and so has our search if its endpoint was asked for one. */
export interface About {
  search: string;
  version?: string | null;
  model?: string | null;
  /** Present when our search was given an embeddings endpoint. */
  ranked_by?: "endpoint" | "built-in";
}

/** What a search made of some queries, under the user's names for the tools. */
export interface Findings extends About {
  /** The hits of each query, best first. There are none where we cannot tell. */
  found: (readonly string[] | undefined)[];
  /** The tools that never reach the model, and those that it has without a search. */
  dropped?: readonly string[];
  inPrompt?: readonly string[];
  notes?: string[];
  /** Present if chance has a part in the hits. */
  askAgain?(queries: readonly string[]): Promise<Findings["found"]>;
}

/** A search that could not be asked. `reason` is one or more sentences. */
export interface Unjudged extends About {
  reason: string;
}

export interface Miss extends Question, Outcome {
  /** For each relevant tool, the words of the query that it lacks. */
  lacks: Record<string, string[]>;
  /** For a client: the words that a relevant tool has, but not in that form in its name or description. */
  not_as_written?: Record<string, string[]>;
}

export interface Report extends About, Scores {
  tool_count: number;
  even?: Scores;
  odd?: Scores;
  by_name?: Scores;
  by_sentence?: Scores;
  /** The queries that are not in the scores. */
  left_out?: { query: string; why: "in_prompt" | "no_answer" }[];
  dropped_tools?: readonly string[];
  tools_in_prompt?: readonly string[];
  notes?: string[];
  misses?: Miss[];
  shadows?: Shadow[];
  baseline?: Comparison & Omit<About, "search"> & { by_chance: Change[] };
  ranks: Ranked[];
}

export interface Scoring {
  questions: readonly Question[];
  toolCount: number;
  withMisses: boolean;
  /** Nothing for a label that names no tool. */
  lacks(query: string, tool: string): { lacks: string[]; notAsWritten?: string[] } | undefined;
}

/** Of five tied tools, each comes first at least once in this many askings, 99 times in 100. */
const RETRIALS = 20;

export async function reportOn(findings: Findings, scoring: Scoring, earlier?: Earlier): Promise<Report> {
  const { search, version, model, ranked_by, found, dropped = [], inPrompt = [], notes = [] } = findings;
  const { questions, toolCount, withMisses, lacks } = scoring;
  const atHand = new Set(inPrompt);
  const outcomes: (Question & Outcome & { line: number })[] = [];
  const leftOut: Report["left_out"] = [];
  for (const [at, question] of questions.entries()) {
    const hits = found[at];
    if (question.relevant.some((name) => atHand.has(name))) leftOut.push({ query: question.query, why: "in_prompt" });
    else if (!hits) leftOut.push({ query: question.query, why: "no_answer" });
    else outcomes.push({ ...question, found: hits.slice(0, DEPTH), line: at + 1 });
  }
  const part = (isIn: (outcome: (typeof outcomes)[number]) => boolean): Scores => scoreOutcomes(outcomes.filter(isIn));
  const isSelfCheck = questions.some(({ by }) => by);
  const labelled = outcomes.map(({ query, by, relevant, found }) => ({
    query,
    relevant,
    ...(by && { tool: relevant[0], by }),
    rank: rankOf({ relevant, found }),
  }));
  const asMiss = ({ query, relevant, found, by }: Question & Outcome): Miss => {
    const words = relevant.flatMap((tool) => {
      const lacking = lacks(query, tool);
      return lacking ? [[tool, lacking] as const] : [];
    });
    const loose = words.flatMap(([tool, { notAsWritten }]) => (notAsWritten?.length ? [[tool, notAsWritten]] : []));
    return {
      query,
      relevant,
      found,
      by,
      lacks: Object.fromEntries(words.map(([tool, { lacks }]) => [tool, lacks])),
      ...(loose.length > 0 && { not_as_written: Object.fromEntries(loose) }),
    };
  };

  return {
    search,
    version,
    model,
    ranked_by,
    ...scoreOutcomes(outcomes),
    tool_count: toolCount,
    ...(isSelfCheck
      ? { by_name: part(({ by }) => by === "name"), by_sentence: part(({ by }) => by === "sentence") }
      : { even: part(({ line }) => line % 2 === 0), odd: part(({ line }) => line % 2 === 1) }),
    ...(leftOut.length > 0 && { left_out: leftOut }),
    ...(dropped.length > 0 && { dropped_tools: dropped }),
    ...(inPrompt.length > 0 && { tools_in_prompt: inPrompt }),
    ...(notes.length > 0 && { notes }),
    ...((withMisses || isSelfCheck) && { misses: outcomes.filter((each) => rankOf(each) === null).map(asMiss) }),
    ...(isSelfCheck && { shadows: shadowsIn(outcomes) }),
    ...(earlier && { baseline: await against(earlier, labelled, findings) }),
    ranks: labelled.map(({ relevant, ...ranked }) => ranked),
  };
}

/** A query that sometimes comes out as it did in the baseline was neither won nor lost. */
async function against(
  { version, model, ranked_by, ranks }: Earlier,
  now: readonly Labelled[],
  { askAgain }: Findings,
): Promise<Report["baseline"]> {
  const { won, lost, ...counts } = compareRanks(ranks, now);
  const changed = [...won, ...lost];
  const retrials = changed.flatMap((change) => Array.from({ length: RETRIALS }, () => change));
  const again = askAgain && changed.length > 0 ? await askAgain(retrials.map(({ query }) => query)) : [];
  const chance = new Set(
    retrials.filter(({ relevant, before }, at) => {
      const found = again[at];
      return found && standing(rankOf({ relevant, found })) === standing(before);
    }),
  );
  const real = (changes: typeof changed): Change[] => changes.filter((change) => !chance.has(change));
  return { version, model, ranked_by, ...counts, won: real(won), lost: real(lost), by_chance: [...chance] };
}

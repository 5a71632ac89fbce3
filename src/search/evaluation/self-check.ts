/** Queries that need no labels: each tool should be found by its own words. */
import { groups } from "../../system/groups.ts";
import { clip } from "../../system/words.ts";
import { nameWords } from "../name-words.ts";
import { type Outcome, type Question, rankOf } from "./scores.ts";

export interface OwnWords {
  name: string;
  /** Its name without the prefix of its server. */
  bareName: string;
  description: string;
}

/** A tool that stands above another when the query is that other's own words. */
export interface Shadow {
  tool: string;
  shadowed_by: string;
  by: NonNullable<Question["by"]>[];
  /** It is so the other way round too. */
  mutual: boolean;
}

const LONGEST_SENTENCE = 300;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs))(?<=\S\S)[.!?](?=\s|$)|[。！？]|\n\s*(?:\n|[-*#]|\w+:\s*\n)/u;

export function ownQuestions({ name, bareName, description }: OwnWords): Question[] {
  const sentence = description.split(SENTENCE_END).find((part) => /[\p{L}\p{N}]/u.test(part)) ?? "";
  const questions: Question[] = [
    { by: "name", query: nameWords(bareName), relevant: [name] },
    { by: "sentence", query: clip(sentence.replace(/\s+/g, " ").trim(), LONGEST_SENTENCE), relevant: [name] },
  ];
  return questions.filter(({ query }) => query.trim() !== "");
}

export function shadowsIn(outcomes: readonly (Outcome & Question)[]): Shadow[] {
  const above = outcomes.flatMap((outcome) => {
    const { found, relevant, by = "name" } = outcome;
    // A tool that is not found at all is a miss, and only the first hit is blamed for it.
    const others = found.slice(0, (rankOf(outcome) ?? 2) - 1);
    return others.map((other) => ({ tool: relevant[0] ?? "", shadowed_by: other, by }));
  });
  const keyOf = (...names: string[]): string => JSON.stringify(names);
  const pairs = new Set(above.map(({ tool, shadowed_by }) => keyOf(tool, shadowed_by)));
  return groups(above, ({ tool, shadowed_by }) => keyOf(tool, shadowed_by)).map((all) => {
    const [{ tool, shadowed_by }] = all;
    return { tool, shadowed_by, by: all.map(({ by }) => by), mutual: pairs.has(keyOf(shadowed_by, tool)) };
  });
}

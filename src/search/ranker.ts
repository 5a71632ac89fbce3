import type { FieldWeights, Ranking, SearchDocument } from "./document.ts";
import { buildIndex } from "./keywords/inverted-index.ts";
import { parseQuery } from "./query.ts";
import { relevanceRanker } from "./relevance.ts";
import { readWordVectors } from "./vectors/word-vectors.ts";
import table from "./vectors/word-vectors.txt" with { type: "text" };
import { nameFinder, substringFinder } from "./verbatim.ts";

export type { Ranking };

export interface Ranker {
  /** At most `most` hits. */
  rank(query: string, most: number): Ranking;
}

/** Relevance scores run from 0 to 1, so these are at least as high. */
const NAMED_SCORE = 2;
const SUBSTRING_SCORE = 1;

const NAME_AND_DESCRIPTION: FieldWeights = { name: 3, description: 1, details: [] };

const vectors = readWordVectors(table);

/**
 * Indexes documents. Exact names rank first. If no document has any of the query's words, substring matches come
 * next. The rest follow by relevance. This module holds the word vectors, so load it with `import()`.
 */
export function buildRanker(documents: Iterable<SearchDocument>, weights = NAME_AND_DESCRIPTION): Ranker {
  const heads: Omit<SearchDocument, "details">[] = [];
  // `details` are dropped once indexed, so that those of a large catalog are never all in memory at once.
  function* keepingHeads(): Generator<SearchDocument> {
    for (const document of documents) {
      heads.push({ name: document.name, aliases: document.aliases, description: document.description });
      yield document;
    }
  }
  const index = buildIndex(keepingHeads(), weights);
  const findNamed = nameFinder(heads);
  const inNames = substringFinder(heads.map(({ name }) => name));
  const inDescriptions = substringFinder(heads.map(({ description }) => description));
  const relevant = relevanceRanker(index, vectors);

  function rank(text: string, most: number): Ranking {
    if (text.trim() === "") return { hits: [], weak: true };
    const query = parseQuery(text);
    const holdsWord = query.words.some(({ term, filler }) => !filler && index.vocabulary.numbers.has(term));
    const byName = findNamed(text).map((at) => ({ at, score: NAMED_SCORE }));
    const byRelevance = relevant(query, most);
    const hits = [
      ...byName,
      ...(holdsWord ? [] : [...inNames(text, most), ...inDescriptions(text, most)]).map((at) => ({
        at,
        score: SUBSTRING_SCORE,
      })),
      ...byRelevance.hits,
    ];
    const seen = new Set<number>();
    return {
      hits: hits.filter(({ at }) => !seen.has(at) && seen.add(at)).slice(0, most),
      weak: byName.length === 0 && byRelevance.weak,
    };
  }

  return { rank };
}

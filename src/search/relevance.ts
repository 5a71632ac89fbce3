import { byScore, type Hit, type Ranking } from "./document.ts";
import { topHits } from "./keywords/bm25.ts";
import type { InvertedIndex } from "./keywords/inverted-index.ts";
import { type Passage, passageMaker } from "./passage.ts";
import type { Query } from "./query.ts";
import { wordReader } from "./readings.ts";
import { buildMeaning } from "./vectors/meaning.ts";
import type { WordVectors } from "./vectors/word-vectors.ts";
import { weakTest } from "./weak.ts";

/** In a query of several clauses, the share that a document's best clause decides. */
const CLAUSE_SHARE = 0.5;
/** The exponent that discounts a clause whose best match is poor. */
const TRUST_POWER = 0.25;
/** Any word has loose relatives. So that nonsense finds nothing, there are no hits unless one has a firm link. */
const FIRM_LINK = 0.3;
const LOOSE_LINK = 0.12;
/** Words past this many count only as they were typed. */
const MOST_GUESSES = 128;

/** Gives documents by how well they fit a query, with scores from 0 to 1. `most` does not change the order. */
export function relevanceRanker(index: InvertedIndex, vectors: WordVectors): (query: Query, most: number) => Ranking {
  const meaning = buildMeaning(index, vectors);
  const read = wordReader(index, vectors, meaning);
  const makePassage = passageMaker(index, meaning);
  const isWeak = weakTest(index, meaning);

  return (query, most) => {
    const byWord = new Map(query.words.map((word, at) => [word, read(word, at < MOST_GUESSES)]));
    const readings = [...byWord.values()];
    const whole = makePassage(readings, 0);
    const clauses = query.clauses.map((words, at) =>
      makePassage(
        words.flatMap((word) => byWord.get(word) ?? []),
        at + 1,
      ),
    );
    const passages = [whole, ...clauses];
    const shortlisted = new Set(passages.flatMap(({ shortlist }) => shortlist.map(({ at }) => at)));

    const scored = [...shortlisted].map((at) => ({ at, score: whole.score(at) }));
    if (clauses.length > 0) mixInClauses(scored, clauses);
    scored.sort(byScore);
    const linked = (least: number) => (hit: Hit) => passages.some((passage) => passage.links(hit.at, least));
    const hits = scored.some(linked(FIRM_LINK)) ? scored.filter(linked(LOOSE_LINK)) : [];
    const weak = hits.length === 0 || isWeak(readings, passages, scored);
    const literal = readings.flatMap(({ literal }) => literal);
    if (hits.length >= most || literal.length === 0) return { hits: hits.slice(0, most), weak };

    // Past the shortlists, BM25F alone gives the order, scaled to stay below the last hit's score even when rounded.
    const scale = (0.999 * (hits.at(-1)?.score ?? 1)) / whole.best;
    const rest = new Float32Array(index.size);
    for (const term of literal) {
      for (const at of index.postings(term).numbers) if (!shortlisted.has(at)) rest[at] = (whole.bm25[at] ?? 0) * scale;
    }
    return { hits: hits.concat(topHits(rest, most - hits.length)), weak };
  };
}

/** Lets each hit's best clause decide part of its score, so that every request in a query gets an answer. */
function mixInClauses(hits: Hit[], clauses: readonly Passage[]): void {
  const strongest = Math.max(...clauses.map(({ best }) => best));
  const best = hits.map(() => 0);
  for (const clause of clauses) {
    // A greeting matches something too, but poorly, and should not count as much as a request.
    const trust = (clause.best / (strongest || 1)) ** TRUST_POWER;
    const ranked = hits.map((hit, at) => ({ at, score: clause.score(hit.at) })).sort(byScore);
    // Its lower hits count for less, so that one clause does not fill all the top places.
    ranked.forEach(({ at, score }, place) => {
      best[at] = Math.max(best[at] ?? 0, (score * trust) / (place + 1));
    });
  }
  hits.forEach((hit, place) => {
    hit.score = (1 - CLAUSE_SHARE) * hit.score + CLAUSE_SHARE * (best[place] ?? 0);
  });
}

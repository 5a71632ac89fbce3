import { byScore, type Hit } from "./document.ts";
import { buildBm25, topHits } from "./keywords/bm25.ts";
import type { InvertedIndex } from "./keywords/inverted-index.ts";
import type { Query } from "./query.ts";
import { type Reading, wordReader } from "./readings.ts";
import { buildMeaning } from "./vectors/meaning.ts";
import { dot } from "./vectors/vector-math.ts";
import type { WordVectors } from "./vectors/word-vectors.ts";

/** The shares of a score, which add up to 1. */
const MEANING_SHARE = 0.38;
const NAME_SHARE = 0.12;
const BM25_SHARE = 1 - MEANING_SHARE - NAME_SHARE;
/** In a query of several clauses, the share that a document's best clause decides. */
const CLAUSE_SHARE = 0.6;
/** The exponent that discounts a clause whose best match is weak. */
const TRUST_POWER = 0.25;
/** The exponent that discounts a clause's lower hits, so that one clause does not fill all the top places. */
const PLACE_POWER = 0.3;
/** BM25F picks this many documents for the query, and for each clause, to be weighed by meaning. */
const SHORTLIST = 100;
/** A document that holds no word of the query, nor a synonym, must be this near to it in meaning. */
const LEAST_COSINE = 0.3;
/** A stricter bound for a query whose words are in no document, so that nonsense finds nothing. */
const LEAST_COSINE_ALONE = 0.45;
/** Words past this many count only as they were typed. */
const MOST_GUESSES = 128;

/** The whole query, or one clause. */
interface Passage {
  bm25: Float32Array;
  shortlist: Hit[];
  direction: Float32Array;
  literal: ReadonlySet<number>;
  /** The literal terms, and their near synonyms. */
  telling: ReadonlySet<number>;
}

/** Gives documents by how well they fit a query, with scores from 0 to 1. `most` does not change the order. */
export function relevanceRanker(index: InvertedIndex, vectors: WordVectors): (query: Query, most: number) => Hit[] {
  const meaning = buildMeaning(index, vectors);
  const scoreAll = buildBm25(index);
  const read = wordReader(index, vectors, meaning);

  function buildPassage(readings: readonly Reading[], slot: number): Passage {
    const bm25 = scoreAll(readings, slot);
    return {
      bm25,
      shortlist: topHits(bm25, SHORTLIST),
      direction: meaning.ofTerms(readings.flatMap(({ sense }) => sense ?? [])),
      literal: new Set(readings.flatMap(({ literal }) => literal)),
      telling: new Set(readings.flatMap(({ literal, synonyms }) => [...literal, ...synonyms])),
    };
  }

  /** How much of a document's name the passage contains, so that `get_order` comes before `get_order_invoice`. */
  function nameCoverage({ literal }: Passage, document: number): number {
    let said = 0;
    let total = 1;
    for (const term of index.nameOf(document)) {
      total += index.rarity(term);
      if (literal.has(term)) said += index.rarity(term);
    }
    return said / total;
  }

  function scoreDocuments(passage: Passage, documents: readonly number[]): number[] {
    const cosines = documents.map((document) => Math.max(0, dot(passage.direction, meaning.ofDocument(document))));
    const nearest = Math.max(LEAST_COSINE, ...cosines);
    return documents.map(
      (document, at) =>
        (BM25_SHARE * (passage.bm25[document] ?? 0)) / (bestScore(passage) || 1) +
        (MEANING_SHARE * (cosines[at] ?? 0)) / nearest +
        NAME_SHARE * nameCoverage(passage, document),
    );
  }

  /** Lets each hit's best clause decide most of its score, so that every request in a query gets an answer. */
  function mixInClauses(hits: Hit[], clauses: readonly Passage[]): void {
    const documents = hits.map(({ at }) => at);
    const strongest = Math.max(...clauses.map(bestScore));
    const best = hits.map(() => 0);
    for (const clause of clauses) {
      // A greeting matches something too, but weakly, and should not count as much as a request.
      const trust = (bestScore(clause) / (strongest || 1)) ** TRUST_POWER;
      const ranked = scoreDocuments(clause, documents)
        .map((score, at) => ({ at, score }))
        .sort(byScore);
      ranked.forEach(({ at, score }, place) => {
        best[at] = Math.max(best[at] ?? 0, (score * trust) / (place + 1) ** PLACE_POWER);
      });
    }
    hits.forEach((hit, place) => {
      hit.score = (1 - CLAUSE_SHARE) * hit.score + CLAUSE_SHARE * (best[place] ?? 0);
    });
  }

  function fits({ literal, telling, direction }: Passage, document: number): boolean {
    if (index.termsOf(document).numbers.some((term) => telling.has(term))) return true;
    return dot(direction, meaning.ofDocument(document)) >= (literal.size > 0 ? LEAST_COSINE : LEAST_COSINE_ALONE);
  }

  return (query, most) => {
    const readings = new Map(query.words.map((word, at) => [word, read(word, at < MOST_GUESSES)]));
    const whole = buildPassage([...readings.values()], 0);
    const clauses = query.clauses.map((words, at) =>
      buildPassage(
        words.flatMap((word) => readings.get(word) ?? []),
        at + 1,
      ),
    );
    const shortlisted = new Set(
      [whole, ...clauses].flatMap((passage) => passage.shortlist.map(({ at }) => at).filter((at) => fits(passage, at))),
    );
    const documents = [...shortlisted];

    const hits = scoreDocuments(whole, documents).map((score, place) => ({ at: documents[place] ?? 0, score }));
    if (clauses.length > 0) mixInClauses(hits, clauses);
    hits.sort(byScore);
    if (hits.length >= most || whole.literal.size === 0) return hits.slice(0, most);

    // Past the shortlists, BM25F alone gives the order, scaled to stay below the last hit's score even when rounded.
    const scale = (0.999 * (hits.at(-1)?.score ?? 1)) / bestScore(whole);
    const rest = new Float32Array(index.size);
    for (const term of whole.literal) {
      for (const at of index.postings(term).numbers) if (!shortlisted.has(at)) rest[at] = (whole.bm25[at] ?? 0) * scale;
    }
    return hits.concat(topHits(rest, most - hits.length));
  };
}

function bestScore({ shortlist }: Passage): number {
  return shortlist[0]?.score ?? 0;
}

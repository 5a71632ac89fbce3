import type { FieldWeights, SearchDocument } from "../document.ts";
import { intList } from "./int-list.ts";
import { growingVocabulary, type Vocabulary } from "./vocabulary.ts";

/** BM25's b: how far a long field's words count for less. */
const LENGTH_PENALTY = 0.75;

/** Two parallel arrays: term or document numbers, and a value for each. */
export interface Entries {
  numbers: Int32Array;
  values: Float32Array;
}

export interface InvertedIndex {
  readonly size: number;
  readonly vocabulary: Vocabulary;
  /** The documents that hold a term, in order, each with its frequency summed over the weighted fields. */
  postings(term: number): Entries;
  /** The terms of a document, with the same frequencies. */
  termsOf(document: number): Entries;
  /** How many documents hold a term. */
  holders(term: number): number;
  /** BM25's inverse document frequency, of a word in this many documents. One in none counts as if it were in one. */
  rarity(holders: number): number;
}

/** Lists laid end to end: list `n` runs from `starts[n]` to `starts[n + 1]`. */
interface Packed extends Entries {
  starts: Int32Array;
}

export function buildIndex(documents: Iterable<SearchDocument>, weights: FieldWeights): InvertedIndex {
  const fieldWeights = [weights.name, weights.description, ...weights.details];
  const { vocabulary, fields } = readFields(documents, fieldWeights.length);
  const byDocument = weigh(fields, fieldWeights, vocabulary.terms.length);
  const byTerm = invert(byDocument, vocabulary.terms.length);
  const size = byDocument.starts.length - 1;
  return {
    size,
    vocabulary,
    postings: (term) => entriesAt(byTerm, term),
    termsOf: (document) => entriesAt(byDocument, document),
    holders: (term) => listLength(byTerm, term),
    rarity(count) {
      const holders = Math.min(size, Math.max(1, count));
      return Math.log(1 + (size - holders + 0.5) / (holders + 0.5));
    },
  };
}

type Lists = Omit<Packed, "values">;

function listLength({ starts }: Lists, list: number): number {
  return (starts[list + 1] ?? 0) - (starts[list] ?? 0);
}

function listAt({ starts, numbers }: Lists, list: number): Int32Array {
  return numbers.subarray(starts[list], starts[list + 1]);
}

function entriesAt(packed: Packed, list: number): Entries {
  return {
    numbers: listAt(packed, list),
    values: packed.values.subarray(packed.starts[list], packed.starts[list + 1]),
  };
}

/** The terms of every field of every document. */
function readFields(documents: Iterable<SearchDocument>, width: number): { vocabulary: Vocabulary; fields: Lists } {
  const { vocabulary, read } = growingVocabulary();
  const [starts, numbers] = [intList(), intList()];
  starts.push(0);
  for (const { name, description, details } of documents) {
    const texts = [[name], [description], ...details];
    for (let field = 0; field < width; field++) {
      read(texts[field]?.join(" ") ?? "", numbers);
      starts.push(numbers.size());
    }
  }
  return { vocabulary, fields: { starts: starts.toArray(), numbers: numbers.toArray() } };
}

/** BM25F: each field's counts are weighed and scaled by its length, and summed before they saturate. */
function weigh(fields: Lists, weights: readonly number[], termCount: number): Packed {
  const size = (fields.starts.length - 1) / weights.length;
  const averages = weights.map((_, field) => {
    let total = 0;
    for (let document = 0; document < size; document++) total += listLength(fields, document * weights.length + field);
    return total / size;
  });
  const starts = new Int32Array(size + 1);
  const numbers = new Int32Array(fields.numbers.length);
  const values = new Float32Array(numbers.length);
  const latestEntry = new Int32Array(termCount).fill(-1);
  let end = 0;
  for (let document = 0; document < size; document++) {
    const start = end;
    for (let field = 0; field < weights.length; field++) {
      const terms = listAt(fields, document * weights.length + field);
      const relativeLength = terms.length / (averages[field] ?? 1);
      const worth = (weights[field] ?? 0) / (1 - LENGTH_PENALTY + LENGTH_PENALTY * relativeLength);
      for (const term of terms) {
        let entry = latestEntry[term] ?? -1;
        if (entry < start) entry = end++;
        latestEntry[term] = entry;
        numbers[entry] = term;
        values[entry] = (values[entry] ?? 0) + worth;
      }
    }
    starts[document + 1] = end;
  }
  return { starts, numbers: numbers.subarray(0, end), values: values.subarray(0, end) };
}

function invert(byDocument: Packed, termCount: number): Packed {
  const starts = new Int32Array(termCount + 1);
  for (const term of byDocument.numbers) starts[term + 1] = (starts[term + 1] ?? 0) + 1;
  for (let term = 0; term < termCount; term++) starts[term + 1] = (starts[term + 1] ?? 0) + (starts[term] ?? 0);
  const next = starts.slice();
  const numbers = new Int32Array(byDocument.numbers.length);
  const values = new Float32Array(numbers.length);
  let document = 0;
  byDocument.numbers.forEach((term, entry) => {
    while (entry >= (byDocument.starts[document + 1] ?? Infinity)) document++;
    const place = next[term] ?? 0;
    next[term] = place + 1;
    numbers[place] = document;
    values[place] = byDocument.values[entry] ?? 0;
  });
  return { starts, numbers, values };
}

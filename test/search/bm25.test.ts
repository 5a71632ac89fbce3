import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { buildBm25, topHits } from "../../src/search/keywords/bm25.ts";
import { buildIndex } from "../../src/search/keywords/inverted-index.ts";

const WEIGHTS = [3, 1, 0.5];
const word = fc.constantFrom("ant", "bee", "cat", "dog", "elk", "fox");
const field = fc.array(word, { maxLength: 6 });

/** BM25F straight from its definition, with k1 = 0.8 and b = 0.75. */
function plainScore(documents, document, query) {
  return query.reduce((score, term) => {
    const holders = documents.filter((fields) => fields.flat().includes(term)).length;
    const frequency = document.reduce((sum, words, at) => {
      const average = documents.reduce((total, fields) => total + fields[at].length, 0) / documents.length;
      const count = words.filter((other) => other === term).length;
      return count === 0 ? sum : sum + (WEIGHTS[at] * count) / (0.25 + (0.75 * words.length) / average);
    }, 0);
    return score + (Math.log(1 + (documents.length - holders + 0.5) / (holders + 0.5)) * frequency) / (frequency + 0.8);
  }, 0);
}

test("the index scores as BM25F is defined", async () => {
  const corpus = fc.array(fc.tuple(field, field, field), { maxLength: 20 });
  const property = fc.property(corpus, fc.uniqueArray(word), (documents, query) => {
    const index = buildIndex(
      documents.map(([name, text, more]) => ({ name: name.join("_"), description: text.join(" "), details: [more] })),
      { name: WEIGHTS[0], description: WEIGHTS[1], details: [WEIGHTS[2]] },
    );
    const terms = query.flatMap((text) => index.vocabulary.numbers.get(text) ?? []);
    const scores = buildBm25(index)(
      terms.map((term) => ({ weight: 1, matches: [{ term, closeness: 1 }] })),
      0,
    );
    for (const [at, document] of documents.entries()) {
      expect(scores[at]).toBeCloseTo(plainScore(documents, document, query), 4);
    }
  });
  await fc.assert(property, { seed: 1 });
});

test("picking the best few equals a stable sort of them all", async () => {
  const property = fc.property(fc.array(fc.nat(5), { size: "large" }), fc.integer({ min: 1, max: 12 }), (all, most) => {
    const sorted = all
      .map((score, at) => ({ at, score }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);
    expect(topHits(Float32Array.from(all), most)).toEqual(sorted.slice(0, most));
  });
  await fc.assert(property, { seed: 2 });
});

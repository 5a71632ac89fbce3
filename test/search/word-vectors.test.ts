import { expect, test } from "bun:test";
import { corpusOf } from "../../scripts/word-vectors/corpus.ts";
import { train } from "../../scripts/word-vectors/train.ts";
import { toTerm } from "../../src/search/keywords/terms.ts";
import { dot } from "../../src/search/vectors/vector-math.ts";
import { encodeRow, readWordVectors } from "../../src/search/vectors/word-vectors.ts";
import table from "../../src/search/vectors/word-vectors.txt" with { type: "text" };

const cosine = (vectors, a, b) => dot(vectors(toTerm(a)).direction, vectors(toTerm(b)).direction);

test("the bundled vectors are whole, and under 5 MB", () => {
  expect(
    table
      .trimEnd()
      .split(/\r?\n/)
      .filter((row) => !/^[a-z0-9]+ \d+\.\d\d [\]-}]{128}$/.test(row)),
  ).toEqual([]);
  expect(Buffer.byteLength(table)).toBeLessThan(5_000_000);
});

test.each([
  ["delete", "remove", "forecast"],
  ["repo", "repository", "invoice"],
  ["photo", "picture", "payment"],
])("%s lies near %s and far from %s", (word, near, far) => {
  const vectors = readWordVectors(table);
  expect(cosine(vectors, word, near)).toBeGreaterThan(0.5);
  expect(cosine(vectors, word, far)).toBeLessThan(0.3);
});

test("training brings together words that share a meaning, the same way each time", () => {
  const pairs = ["cat pet", "dog pet", "bus road", "car road", "cod sea", "eel sea"].map((pair) => pair.split(" "));
  const corpus = corpusOf(
    pairs.map(([left, right]) => ({ left, right, weight: 1 })),
    [],
    100,
  );
  const learn = () =>
    train(corpus, 2000, () => {})
      .map((vector, at) => encodeRow(corpus.terms[at], 1, vector))
      .join("\n");
  const learned = learn();
  expect(cosine(readWordVectors(learned), "cat", "dog")).toBeGreaterThan(0.5);
  expect(cosine(readWordVectors(learned), "cat", "bus")).toBeLessThan(0.2);
  expect(learn()).toEqual(learned);
}, 60_000);

import { expect, test } from "bun:test";
import { toTerm } from "../../src/search/keywords/terms.ts";
import { dot } from "../../src/search/vectors/vector-math.ts";
import { readWordVectors } from "../../src/search/vectors/word-vectors.ts";
import table from "../../src/search/vectors/word-vectors.txt" with { type: "text" };

const vectors = readWordVectors(table);
const vectorOf = (word) => vectors(toTerm(word));
const cosine = (a, b) => dot(vectorOf(a).direction, vectorOf(b).direction);

test("the bundled vectors are whole, and under 10 MB", () => {
  const rows = table.trimEnd().split("\n");
  expect(rows.filter((row) => !/^[a-z]+ \d+\.\d\d [A-Za-z0-9+/]{171}=$/.test(row))).toEqual([]);
  expect(Buffer.byteLength(table)).toBeLessThan(10_000_000);
});

test.each([
  ["delete", "remove", "forecast"],
  ["repo", "repository", "invoice"],
  ["photo", "picture", "payment"],
  ["bitcoin", "cryptocurrency", "calendar"],
])("%s lies near %s and far from %s", (word, near, far) => {
  expect(cosine(word, near)).toBeGreaterThan(0.5);
  expect(cosine(word, far)).toBeLessThan(0.2);
});

test("a word that says little weighs little", () => {
  expect(2 * vectorOf("want").weight).toBeLessThan(vectorOf("refund").weight);
});

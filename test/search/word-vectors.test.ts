import { expect, test } from "bun:test";
import { toTerm } from "../../src/search/keywords/terms.ts";
import { differingSigns, dot, signsOf } from "../../src/search/vectors/vector-math.ts";
import { readWordVectors } from "../../src/search/vectors/word-vectors.ts";
import table from "../../src/search/vectors/word-vectors.txt" with { type: "text" };

const vectors = readWordVectors(table);
const vectorOf = (word) => vectors(toTerm(word));
const cosine = (a, b) => dot(vectorOf(a).direction, vectorOf(b).direction);

test("the bundled vectors are whole, and under 10 MB", () => {
  const rows = table.trimEnd().split("\n");
  expect(rows.filter((row) => !/^([a-z]+|(%[\da-f]{4}){2}) \d+\.\d\d [A-Za-z0-9+/]{171}=$/.test(row))).toEqual([]);
  expect(Buffer.byteLength(table)).toBeLessThan(10_000_000);
});

test.each([
  ["delete", "remove", "forecast"],
  ["repo", "repository", "invoice"],
  ["photo", "picture", "payment"],
  ["bitcoin", "cryptocurrency", "calendar"],
  ["天气", "weather", "invoice"],
])("%s lies near %s and far from %s", (word, near, far) => {
  expect(cosine(word, near)).toBeGreaterThan(0.5);
  expect(cosine(word, far)).toBeLessThan(0.2);
});

test("a word that says little weighs little", () => {
  expect(2 * vectorOf("want").weight).toBeLessThan(vectorOf("refund").weight);
});

test("a request's word lies near the name of its topic", () => {
  expect(cosine("sneakers", "product")).toBeGreaterThan(0.2);
  expect(cosine("dividend", "finance")).toBeGreaterThan(0.3);
});

test("signs are counted as a loop over the coordinates counts them", () => {
  const rows = ["refund", "weather", "payment"].map((word) => vectorOf(word).direction);
  const all = Int32Array.from(rows.flatMap((row) => [...signsOf(row)]));
  for (const query of [rows[0], rows[0].map((value) => -value)]) {
    const counts = rows.map((row) => row.filter((value, at) => value > 0 !== query[at] > 0).length);
    expect(rows.map((_, row) => differingSigns(signsOf(query), all, row))).toEqual(counts);
  }
});

import { expect, test } from "bun:test";
import { scoreOutcomes } from "../../src/search/evaluation/scores.ts";

test.each([
  ["a", "a b", [100, 100, 100]],
  ["b", "a b", [0, 100, 63.1]],
  ["f", "a b c d e f", [0, 0, 0]],
  // (1 + 1/2) / (1 + 1/log2(3))
  ["a c", "a b c", [100, 100, 92]],
  ["a b c d e f g", "a b c d e", [100, 100, 100]],
  ["a a", "a", [100, 100, 100]],
])("with %s relevant and %s found, the scores are %j", (relevant, found, expected) => {
  const scores = scoreOutcomes([{ relevant: relevant.split(" "), found: found.split(" ") }]);
  expect([scores["hit@1"], scores["hit@5"], scores["ndcg@5"]]).toEqual(expected);
});

test("a query that finds nothing counts as a miss", () => {
  const outcomes = [["a"], [], []].map((found) => ({ relevant: ["a"], found }));
  expect(scoreOutcomes(outcomes)).toEqual({ queries: 3, "hit@1": 33.3, "hit@5": 33.3, "ndcg@5": 33.3 });
});

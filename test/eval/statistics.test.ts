import { expect, test } from "bun:test";
import { compareModes } from "../../src/eval/compare.ts";
import { percentText } from "../../src/eval/results.ts";
import { corrected, pairedChance, wilson } from "../../src/eval/statistics.ts";

const near = (values) => values.map((value) => expect.closeTo(value, 4));
const pair = (a, b, runs = 1) => [a, b].map((passed) => ({ passed, runs }));

// The expected values are SciPy's: binomtest's Wilson interval and p-value, and fisher_exact.
test.each([
  [0, 10, [0, 0.27753]],
  [10, 10, [0.72247, 1]],
  [81, 263, [0.25529, 0.36621]],
])("%d of %d has Wilson's interval", (passed, runs, interval) => expect(wilson(passed, runs)).toEqual(near(interval)));

test.each([
  ["6 tasks to none", Array(6).fill(pair(1, 0)), 0.03125],
  [
    "9 to 2, whatever the ties",
    [...Array(9).fill(pair(1, 0)), ...Array(2).fill(pair(0, 1)), ...Array(30).fill(pair(1, 1))],
    0.06543,
  ],
  ["one task, 9 to 3 of 10 runs", [pair(9, 3, 10)], 0.01977],
  ["one task, 520 to 480 of 1,000", [pair(520, 480, 1000)], 0.08109],
  ["no difference", [pair(3, 3, 5), pair(0, 0, 5)], 1],
])("the chance of %s is exact", (_, tasks, chance) => expect(pairedChance(tasks)).toBeCloseTo(chance, 4));

test("several pairs are corrected for their number", () => {
  expect(corrected([0.04, 0.01, 0.03])).toEqual(near([0.06, 0.03, 0.06]));
});

test("modes are compared only on the tasks that both ran", () => {
  const runs = (mode, status, tasks) =>
    [...tasks].map((task) => ({ client: "c", mode, task, status, tokens: mode.length }));
  const few = [
    ...runs("full", "passed", "abcdefgh"),
    ...runs("search", "failed", "abcde"),
    ...runs("search", "broken", "fgh"),
  ];
  expect(compareModes(few)).toMatchObject([
    { tasks: 5, better: null, text: expect.stringContaining("too few runs to tell") },
  ]);
  expect(compareModes([...few, ...runs("search", "failed", "f")])).toMatchObject([
    { better: "full", better_on: [6, 0], tokens_a_run: [4, 6] },
  ]);
});

test("a rate is 0% or 100% only if it is", () => {
  expect([0, 0.001, 0.5, 0.999, 1].map(percentText)).toEqual(["0%", "0.1%", "50%", "99.9%", "100%"]);
});

/** The normal quantile for 95%. */
const Z = 1.959963984540054;

/** Wilson's 95% interval for a rate. With no runs, anything is possible. */
export function wilson(passed: number, runs: number): [number, number] {
  if (runs === 0) return [0, 1];
  const centre = passed + (Z * Z) / 2;
  const spread = Z * Math.sqrt((passed * (runs - passed)) / runs + (Z * Z) / 4);
  const bound = (sign: number): number => (centre + sign * spread) / (runs + Z * Z);
  return [passed === 0 ? 0 : bound(-1), passed === runs ? 1 : bound(1)];
}

export interface Tally {
  runs: number;
  passed: number;
}

/**
 * The exact two-sided Mantel-Haenszel test: how likely a split of passes as uneven as this is, if within each task a pass
 * falls to either side by chance. With one run of each task it is McNemar's exact test.
 */
export function pairedChance(tasks: readonly (readonly [Tally, Tally])[]): number {
  let chances = [1];
  let observed = 0;
  for (const [a, b] of tasks) {
    const ofTask = hypergeometric(a.runs, b.runs, a.passed + b.passed);
    const next = new Array<number>(chances.length + ofTask.chances.length - 1).fill(0);
    for (const [i, before] of chances.entries())
      for (const [j, chance] of ofTask.chances.entries()) next[i + j] = (next[i + j] ?? 0) + before * chance;
    chances = next;
    observed += a.passed - ofTask.least;
  }
  const total = (part: number[]): number => part.reduce((sum, chance) => sum + chance, 0);
  return Math.min(1, 2 * Math.min(total(chances.slice(0, observed + 1)), total(chances.slice(observed))));
}

/** The chance of each number of passes on the first side, from the `least` that it can have. */
function hypergeometric(first: number, second: number, passes: number): { least: number; chances: number[] } {
  const least = Math.max(0, passes - second);
  const logs = [0];
  for (let k = least; k < Math.min(first, passes); k++)
    logs.push((logs.at(-1) ?? 0) + Math.log(((first - k) * (passes - k)) / ((k + 1) * (second - passes + k + 1))));
  const top = Math.max(...logs);
  const weights = logs.map((log) => Math.exp(log - top));
  const total = weights.reduce((sum, weight) => sum + weight);
  return { least, chances: weights.map((weight) => weight / total) };
}

/** Holm's correction. Among the ten pairs of five modes, one would often pass for a difference by chance. */
export function corrected(chances: readonly number[]): number[] {
  const sorted = chances.toSorted((a, b) => a - b);
  return chances.map((chance) =>
    Math.min(
      1,
      Math.max(...sorted.filter((other) => other <= chance).map((other, rank) => other * (sorted.length - rank))),
    ),
  );
}

/** The cap on the tokens that an evaluation spends. */
import { pending } from "../system/pending.ts";

/** What a run is taken to cost until one has finished: four requests that hold the 108 tools. */
const GUESS = 40_000;

export interface Meter {
  /** Says how to read what this run has spent so far. */
  follow(tokens: () => number): void;
  end(): void;
}

export interface TokenBudget {
  spent(): number;
  isSpent(): boolean;
  /** Waits until those under way leave room for another run. Gives nothing once the cap is reached. */
  admit(): Promise<Meter | undefined>;
}

export function openBudget(cap: number): TokenBudget {
  const underWay = new Set<{ tokens(): number }>();
  let [settled, paidRuns] = [0, 0];
  let someEnded = pending();
  const sum = (least: number): number =>
    [...underWay].reduce((total, run) => total + Math.max(least, run.tokens()), settled);
  const isSpent = (): boolean => sum(0) >= cap;
  return {
    spent: () => sum(0),
    isSpent,
    async admit() {
      while (underWay.size > 0 && sum(paidRuns > 0 ? settled / paidRuns : GUESS) >= cap) await someEnded.promise;
      if (isSpent()) return undefined;
      const run = { tokens: () => 0 };
      underWay.add(run);
      return {
        follow(tokens) {
          run.tokens = tokens;
        },
        end() {
          underWay.delete(run);
          settled += run.tokens();
          if (run.tokens() > 0) paidRuns++;
          someEnded.resolve();
          someEnded = pending();
        },
      };
    },
  };
}

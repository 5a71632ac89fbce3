/** Limits on work, counted in steps and not in seconds, so that an input has the same outcome on every machine. */
import { stringifyJson } from "./exact-number.ts";
import { UserError } from "./user-error.ts";
import { count } from "./words.ts";

/** A step is about what it takes to look at one character. Any input gets this many, and more for its size. */
const BASE_STEPS = 10_000_000;
const STEPS_PER_CHARACTER = 8;

/** Work stopped at a limit, so its answer is unknown: neither yes nor no. */
export class LimitError extends UserError {
  override name = "LimitError";
  /** As in `10,000,000 steps`. */
  readonly limit: string;

  constructor(limit: string, task = "The work") {
    super(`${task} stopped at the limit of ${limit}.`);
    this.limit = limit;
  }
}

export class Budget {
  spent = 0;
  #limit: number;
  #input: unknown;
  #error: LimitError | undefined;

  /** `input` is a JSON value whose size adds to the limit. It is measured only if `steps` run out. */
  constructor(input?: unknown, steps = BASE_STEPS) {
    this.#limit = steps;
    this.#input = input;
  }

  /** Throws `LimitError` when the steps run out, and at each call after that. */
  spend(steps: number): void {
    this.spent += steps;
    if (this.spent <= this.#limit) return;
    if (this.#input !== undefined) this.#limit += STEPS_PER_CHARACTER * stringifyJson(this.#input).length;
    this.#input = undefined;
    if (this.spent <= this.#limit) return;
    this.#error ??= new LimitError(`${count(this.#limit)} steps`);
    throw this.#error;
  }
}

/** Runs work that may stop at a limit, the stack's included, and has the error say which task that was. */
export function limited<T>(task: () => string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (error instanceof LimitError) throw new LimitError(error.limit, task());
    if (error instanceof RangeError && /call stack/i.test(error.message))
      throw new LimitError("the stack's depth", task());
    throw error;
  }
}

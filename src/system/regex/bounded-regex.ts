import type { Budget } from "../budget.ts";
import { Machine } from "./machine.ts";
import { compileProgram, type Program } from "./program.ts";

/**
 * A JavaScript regular expression for patterns and texts that others wrote. `RegExp` cannot be stopped: Node's may run
 * for years, and Bun's gives up after a while and reports a miss. This one answers, or throws `LimitError`.
 */
export class BoundedRegex {
  /** To show in messages. It is never run. */
  readonly written: RegExp;
  readonly source: string;
  #program: Program | undefined;

  /** Takes the flags `imsu`. Throws `SyntaxError` as `RegExp` does. */
  constructor(source: string, flags = "") {
    this.written = new RegExp(source, flags);
    this.source = source;
  }

  test(text: string, budget: Budget): boolean {
    return new Machine(this.#compiled(), text, budget).search();
  }

  /** The text of each group in the first match, or `undefined` if there is none. */
  groups(text: string, budget: Budget): (string | undefined)[] | undefined {
    const machine = new Machine(this.#compiled(), text, budget);
    if (!machine.search()) return undefined;
    const { registers } = machine;
    return this.#compiled().groups.map((at) =>
      registers[at] === -1 ? undefined : text.slice(registers[at], registers[at + 1]),
    );
  }

  #compiled(): Program {
    this.#program ??= compileProgram(this.source, this.written.flags);
    return this.#program;
  }
}

/** A pattern that matches just this text. */
export function escapeRegex(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

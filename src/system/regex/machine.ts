/** Runs a program by backtracking, as JavaScript does, but counts its steps and tries no choice twice at one place. */
import { type Budget, LimitError } from "../budget.ts";
import { count } from "../words.ts";
import { characterAt, isLineEnd, literalTest, stride } from "./characters.ts";
import type { Instruction, Program } from "./program.ts";

type Of<Op extends Instruction["op"]> = Instruction & { op: Op };

const UNSET = -1;
const FAILED = -1;
/** Most matches are over before it would pay to remember what was tried. */
const STEPS_BEFORE_MEMO = 500;
/** The characters of text, times those of an opening's source, that `RegExp` gets through in a step. */
const SKIPPED_PER_STEP = 1024;
const MOST_PENDING = 8_000_000;

export class Machine {
  readonly registers: number[];
  readonly #program: Program;
  readonly #text: string;
  readonly #budget: Budget;
  readonly #memoFrom: number;
  /** For each `memo`, a bit for each place in the text. */
  readonly #tried: (Uint8Array | undefined)[] = [];
  /** What to do on failure, latest last: resume an instruction, or restore a register. Each has two numbers. */
  readonly #pending: (Instruction | undefined)[] = [];
  readonly #numbers: number[] = [];

  constructor(program: Program, text: string, budget: Budget) {
    budget.spend(10 + program.registers);
    this.registers = new Array(program.registers).fill(UNSET);
    this.#program = program;
    this.#text = text;
    this.#budget = budget;
    this.#memoFrom = budget.spent + STEPS_BEFORE_MEMO;
  }

  /** Whether the program matches anywhere. If so, `registers` hold its groups. */
  search(): boolean {
    const { first, isAnchored, opening } = this.#program;
    for (let at = 0; at <= this.#text.length; at += stride(this.#read(at, false), false)) {
      if (opening) at = this.#skipTo(opening, at);
      if (at === FAILED) break;
      if (this.#matchesAt(first, at)) return true;
      if (isAnchored) break;
    }
    return false;
  }

  #skipTo(opening: RegExp, from: number): number {
    opening.lastIndex = from;
    const at = opening.exec(this.#text)?.index;
    this.#budget.spend(2 + Math.floor((((at ?? this.#text.length) - from) * opening.source.length) / SKIPPED_PER_STEP));
    return at ?? FAILED;
  }

  #matchesAt(first: Instruction, start: number): boolean {
    const floor = this.#pending.length;
    let now = first;
    let at = start;
    while (now.op !== "match") {
      this.#budget.spend(1);
      if (now.op === "count") {
        const rounds = this.#get(now.register) + 1;
        now = rounds < now.min ? now.body : rounds < now.max ? now.fork : now.next;
        continue;
      }
      at = this.#step(now, at);
      now = now.next;
      while (at === FAILED) {
        if (this.#pending.length === floor) return false;
        const resumed = this.#pending.pop();
        const second = this.#numbers.pop() ?? 0;
        const place = this.#numbers.pop() ?? 0;
        if (!resumed) {
          this.registers[second] = place;
          continue;
        }
        now = resumed;
        at = place;
        if (place === second) break;
        // A run gives up one character, and may give up more until it is back at `second`.
        const back = second < place;
        at += stride(this.#read(place, back), back);
        if (at !== second) this.#defer(resumed, at, second);
      }
    }
    return true;
  }

  /** The place after an instruction, or `FAILED`. */
  #step(now: Exclude<Instruction, { op: "match" | "count" }>, at: number): number {
    switch (now.op) {
      case "character": {
        const code = this.#read(at, now.back);
        return code !== -1 && now.test(code) ? at + stride(code, now.back) : FAILED;
      }
      case "run":
        return this.#run(now, at);
      case "fork":
        if (this.#wasTried(now.memo, at)) return FAILED;
        this.#defer(now.other, at, at);
        return at;
      case "mark":
        this.#set(now.register, at);
        return at;
      case "moved":
        return this.#get(now.register) === at ? FAILED : at;
      case "increment":
        this.#set(now.register, this.#get(now.register) + 1);
        return at;
      case "clear":
        this.#budget.spend(now.registers.length);
        for (const register of now.registers) this.#set(register, UNSET);
        return at;
      case "capture":
        this.#set(now.register, Math.min(at, this.#get(now.mark)));
        this.#set(now.register + 1, Math.max(at, this.#get(now.mark)));
        return at;
      case "reference":
        return this.#reference(now, at);
      case "start":
      case "end": {
        const code = this.#read(at, now.op === "start");
        return code === -1 || (now.multiline && isLineEnd(code)) ? at : FAILED;
      }
      case "boundary": {
        const before = this.#read(at, true);
        const after = this.#read(at, false);
        const isBoundary = (before !== -1 && now.test(before)) !== (after !== -1 && now.test(after));
        return isBoundary === now.negate ? FAILED : at;
      }
      case "look":
        return this.#look(now.body, at) === now.negate ? FAILED : at;
    }
  }

  /** Takes as many characters as it may, and defers all the shorter runs at once. */
  #run({ test, min, max, back, memo, next }: Of<"run">, start: number): number {
    if (max !== Infinity && this.#wasTried(memo, start)) return FAILED;
    let at = start;
    let shortest = FAILED;
    let longest = FAILED;
    let taken = 0;
    for (; ; taken++) {
      if (taken >= min) {
        // An endless run that was here before has tried all that lies ahead.
        if (max === Infinity && this.#wasTried(memo, at)) break;
        if (taken === min) shortest = at;
        longest = at;
      }
      const code = this.#read(at, back);
      if (taken === max || code === -1 || !test(code)) break;
      at += stride(code, back);
    }
    this.#budget.spend(taken);
    if (longest !== shortest) this.#defer(next, longest, shortest);
    return longest;
  }

  #reference({ registers, back, flags }: Of<"reference">, start: number): number {
    const register = registers.find((each) => this.#get(each) !== UNSET);
    if (register === undefined) return start;
    const end = this.#get(back ? register : register + 1);
    let at = start;
    for (let from = this.#get(back ? register + 1 : register); from !== end; ) {
      const wanted = this.#read(from, back);
      const code = this.#read(at, back);
      const mayFold = code !== wanted && code !== -1 && flags.includes("i");
      this.#budget.spend(mayFold ? 200 : 1);
      if (code !== wanted && !(mayFold && literalTest(wanted, flags)(code))) return FAILED;
      from += stride(wanted, back);
      at += stride(code, back);
    }
    return at;
  }

  /** A lookaround is never tried another way, so of what it deferred only the registers' old values are kept. */
  #look(body: Instruction, at: number): boolean {
    let kept = this.#pending.length;
    if (!this.#matchesAt(body, at)) return false;
    this.#budget.spend(this.#pending.length - kept);
    for (let from = kept; from < this.#pending.length; from++) {
      if (this.#pending[from]) continue;
      this.#numbers.copyWithin(2 * kept, 2 * from, 2 * from + 2);
      this.#pending[kept++] = undefined;
    }
    this.#pending.length = kept;
    this.#numbers.length = 2 * kept;
    return true;
  }

  #wasTried(memo: number, at: number): boolean {
    if (memo === -1 || this.#budget.spent < this.#memoFrom) return false;
    let bits = this.#tried[memo];
    if (!bits) {
      const bytes = (this.#text.length >> 3) + 1;
      this.#budget.spend(10 + bytes);
      bits = this.#tried[memo] = new Uint8Array(bytes);
    }
    const byte = bits[at >> 3] ?? 0;
    bits[at >> 3] = byte | (1 << (at & 7));
    return byte === bits[at >> 3];
  }

  #defer(instruction: Instruction | undefined, first: number, second: number): void {
    if (this.#pending.push(instruction) > MOST_PENDING) throw new LimitError(`${count(MOST_PENDING)} open choices`);
    this.#numbers.push(first, second);
  }

  #read(at: number, back: boolean): number {
    return characterAt(this.#text, at, back, this.#program.isUnicode);
  }

  #get(register: number): number {
    return this.registers[register] ?? UNSET;
  }

  #set(register: number, value: number): void {
    if (this.#get(register) === value) return;
    this.#defer(undefined, this.#get(register), register);
    this.registers[register] = value;
  }
}

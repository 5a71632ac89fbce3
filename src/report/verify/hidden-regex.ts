import type { Budget } from "../../system/budget.ts";
import type { BoundedRegex } from "../../system/regex/bounded-regex.ts";
import { type CharacterTest, isLineEnd } from "../../system/regex/characters.ts";
import { compileProgram, type Instruction, type Program } from "../../system/regex/program.ts";

const HIDDEN = -2;
const EDGE = -1;
const STEPS_PER_STATE = 4;
/** A class that takes all of these is taken to be `.` or wider. */
const ANY_TEXT = [...Array.from({ length: 95 }, (_, at) => 32 + at), 0xe9, 0x4e2d];

const programs = new WeakMap<BoundedRegex, Program>();

/** An instruction, a place in the text, and how many characters a `run` has taken. */
type State = [step: Instruction, at: number, taken: number];

/** Whether the expression matches a text that has hidden stretches between these parts: `undefined` if they could decide it. */
export function regexVerdict(regex: BoundedRegex, parts: readonly string[], budget: Budget): boolean | undefined {
  const program = programs.get(regex) ?? compileProgram(regex.source, regex.written.flags);
  programs.set(regex, program);
  const text = parts.flatMap((part, nth) => {
    const codes = (program.isUnicode ? [...part] : part.split("")).map((char) => char.codePointAt(0) ?? 0);
    return nth === 0 ? codes : [HIDDEN].concat(codes);
  });
  const starts = Array.from({ length: program.isAnchored ? 1 : text.length + 1 }, (_, at) => at);

  /** `isHopeful` settles every doubt in favour of a match; otherwise against one. */
  function reaches(first: Instruction, places: readonly number[], isHopeful: boolean): boolean {
    const seen = new Map<Instruction, Set<number>>();
    const open = places.map((at): State => [first, at, 0]);
    for (let state = open.pop(); state; state = open.pop()) {
      const [step, at, taken] = state;
      if (step.op === "match") return true;
      budget.spend(STEPS_PER_STATE);
      const keys = seen.get(step) ?? new Set();
      const key = taken * (text.length + 1) + at;
      if (keys.has(key)) continue;
      seen.set(step, keys.add(key));

      const [before = EDGE, here = EDGE] = [text[at - 1], text[at]];
      const goOn = (may: boolean): unknown => may && open.push([step.next, at, 0]);
      const take = (test: CharacterTest, next: Instruction, count: number): void => {
        if (here === HIDDEN && isHopeful) open.push([next, at, count]);
        else if (here >= 0 && test(here)) open.push([next, at + 1, count]);
      };
      if (here === HIDDEN && isHopeful) open.push([step, at + 1, taken]);
      // Lookbehinds, backreferences and very long repeats are not followed.
      if (("back" in step && step.back) || step.op === "reference" || step.op === "count") {
        if (isHopeful) return true;
      } else if (step.op === "character") take(step.test, step.next, 0);
      else if (step.op === "run") {
        const count = step.max === Infinity ? Math.min(taken + 1, step.min) : taken + 1;
        goOn(taken >= step.min);
        if (taken < step.max) take(step.test, step, count);
        if (here === HIDDEN && step.max === Infinity && ANY_TEXT.every(step.test)) open.push([step, at + 1, count]);
      } else if (step.op === "fork") open.push([step.next, at, 0], [step.other, at, 0]);
      else if (step.op === "start" || step.op === "end") {
        const beside = step.op === "start" ? before : here;
        const isInDoubt = isHopeful && (beside === HIDDEN || here === HIDDEN);
        goOn(beside === EDGE || (step.multiline && (isLineEnd(beside) || isInDoubt)));
      } else if (step.op === "boundary") {
        const [left, right] = [before, here].map((code) => code >= 0 && step.test(code));
        goOn(before === HIDDEN || here === HIDDEN ? isHopeful : (left !== right) !== step.negate);
      } else if (step.op === "look") {
        const isInside = isHopeful && here === HIDDEN;
        goOn(isInside || reaches(step.body, [at], isHopeful !== step.negate) !== step.negate);
      } else goOn(true);
    }
    return false;
  }

  if (reaches(program.first, starts, false)) return true;
  return reaches(program.first, starts, true) ? undefined : false;
}

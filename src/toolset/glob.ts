/** The globs by which a user picks tools. Every flag, file and call that takes a tool pattern reads it here. */
import { Budget, LimitError, limited } from "../system/budget.ts";
import { UserError } from "../system/user-error.ts";
import { clip, count } from "../system/words.ts";
import { SEPARATOR, withoutTarget } from "./names.ts";

/**
 * Tests whether a name fits one of the globs, which take `*`, `?`, `[a-z]`, `[!a]` or `[^a]`, `{a,b}`, and the groups of
 * extended globs: `(a|b)`, `!(a)`, `(a)?`, `[0-9]+`. A name is no path, so `/`, `.` and `\` are ordinary characters.
 * The test throws `LimitError` if it cannot tell.
 */
export function globMatcher(globs: readonly string[]): (name: string) => boolean {
  const exact = new Set(globs);
  const tests = globs.filter(isGlob).map(compile);
  return (name) => exact.has(name) || tests.some((fits) => fits(name));
}

/**
 * The same for a call, of which only names are known: the tool's, and any others that it went by. `orders___get_order`
 * is also `get_order` and `orders_get_order`, so that one pattern serves every mode. `!(…)` must hold for every name.
 */
export function callMatcher(lists: readonly string[]): (names: readonly string[]) => boolean {
  const globs = lists.flatMap(globsIn);
  const plain = globs.filter((glob) => !isNegation(glob));
  const [fits, fitsInGateway] = [globMatcher(plain), globMatcher(plain.filter((glob) => glob.includes(SEPARATOR)))];
  const negations = globs.filter(isNegation).map((glob) => {
    const holds = globMatcher([glob]);
    if (!glob.includes(SEPARATOR)) return (names: readonly string[]) => names.flatMap(aliasesOf).every(holds);
    return (names: readonly string[]) => [...names.flatMap(aliasesOf), ...names.map(inGateway)].every(holds);
  });
  return (names) => {
    const aliases = names.flatMap(aliasesOf);
    const isBuiltInOfTarget = (name: string): boolean => !name.includes(SEPARATOR) && fitsInGateway(inGateway(name));
    return (
      names.some((name) => lists.includes(name)) || // A name may hold a comma.
      aliases.some(fits) ||
      names.some(isBuiltInOfTarget) ||
      negations.some((holds) => holds(names))
    );
  };
}

/** The name that a built-in tool has in `gateway` mode. */
function inGateway(name: string): string {
  return name.includes(SEPARATOR) ? name : name.replace("_", SEPARATOR);
}

export function aliasesOf(name: string): string[] {
  const short = withoutTarget(name);
  return short === undefined ? [name] : [name, name.replace(SEPARATOR, "_"), short];
}

/** Whether the whole glob is one `!(…)`. */
export function isNegation(glob: string): boolean {
  return /^!\(.*\)$/s.test(glob);
}

function compile(glob: string): (name: string) => boolean {
  if (!/[?[{(|"]/.test(glob)) return starsOnly(glob);
  const shown = JSON.stringify(clip(glob, 200));
  if (glob.length > LONGEST_GLOB)
    throw new LimitError(`${count(LONGEST_GLOB)} characters`, `Reading the tool pattern ${shown}`);
  const plain = glob.replace(/\[:(\w+):\]/g, (text, name: string) => NAMED_CLASSES.get(name) ?? text);
  // Read as ordinary characters, these would match nothing and let a denied tool through.
  if (/\[:\w+:\]/.test(plain) || plain.replace(CLASS, "").includes('"')) {
    const fix = 'Patterns take *, ?, [a-z], [!a] and {a,b}. Write a literal " as ["].';
    throw new UserError(`Cannot read the tool pattern ${shown}. ${fix}`);
  }
  const step = either(splitAt("|", parse(plain)).map(sequence));
  return (name) =>
    limited(
      () => `Matching ${JSON.stringify(clip(name, 200))} against the tool pattern ${shown}`,
      () => step({ name, budget: new Budget() }, [0]).at(-1) === name.length,
    );
}

/** The usual kind of glob needs one pass over a name, however long. */
function starsOnly(glob: string): (name: string) => boolean {
  const [first = "", ...middle] = glob.split("*");
  const last = middle.pop() ?? "";
  return (name) => {
    if (!name.startsWith(first) || !name.endsWith(last)) return false;
    let at = first.length;
    for (const part of middle) {
      const found = name.indexOf(part, at);
      if (found === -1) return false;
      at = found + part.length;
    }
    return at <= name.length - last.length;
  };
}

/** Whether a pattern may fit other names than itself. */
export function isGlob(pattern: string): boolean {
  return /[*?[{(|]/.test(pattern);
}

/** Splits a list at its commas, except those inside a glob's braces or brackets. */
export function splitGlobs(list: string): string[] {
  return splitAt(",", parse(list)).map(source);
}

/** The globs in a text that may be a list, as a flag would read it. */
export function globsIn(list: string): string[] {
  if (!list.includes(",")) return [list.trim() || list];
  const globs = splitGlobs(list).flatMap((glob) => glob.trim() || []);
  return globs.length > 0 ? globs : [list];
}

const LONGEST_GLOB = 10_000;
/** What it costs to carry one place in a name through one part of a glob. */
const STEPS_PER_PLACE = 10;

const CLASS = /\[[!^]?.[^\]]*\]/gs;
const TOKEN = new RegExp(`${CLASS.source}|.`, "gs");
const NAMED_CLASSES = new Map(
  Object.entries({ digit: "0-9", lower: "a-z", upper: "A-Z", alpha: "a-zA-Z", alnum: "a-zA-Z0-9", word: "a-zA-Z0-9_" }),
);

/**
 * Takes the places in a name at which a part of a glob may start, in rising order, and gives those at which it may end.
 * Following all places at once needs no backtracking, so only groups that repeat inside each other are costly.
 */
type Step = (subject: Subject, starts: number[]) => number[];

interface Subject {
  name: string;
  budget: Budget;
}

interface Part {
  text: string;
  step: Step;
}

/** Brackets of every kind also match themselves, since a name may hold them. Unpaired, they match nothing else. */
function parse(glob: string): Part[] {
  const parts: Part[] = [];
  for (const { 0: text, index } of glob.matchAll(TOKEN)) {
    const repeated =
      text === "+" && glob[index + 1] !== "(" && (parts.at(-1)?.text.length ?? 0) > 1 ? parts.pop() : undefined;
    const optional =
      text === "?" && glob[index + 1] !== "(" && /.\)$/s.test(parts.at(-1)?.text ?? "") ? parts.pop() : undefined;
    if (optional)
      parts.push({
        text: `${optional.text}?`,
        step: either([nothing, optional.step, spelledOut(`${optional.text}?`)]),
      });
    else if (repeated) parts.push(orSpelledOut([repeated, single(text)], oneOrMore(repeated.step)));
    else
      parts.push(text.length === 1 ? single(text) : { text, step: either([characterClass(text), spelledOut(text)]) });
    const opening = OPENINGS.has(text) ? parts.findLastIndex((part) => part.text === OPENINGS.get(text)) : -1;
    if (opening === -1) continue;
    const group = parts.splice(opening);
    const choices = splitAt(text === "}" ? "," : "|", group.slice(1, -1)).map(sequence);
    const modify = text === ")" ? MODIFIERS.get(parts.at(-1)?.text ?? "") : undefined;
    if (modify) parts.push(orSpelledOut([...parts.splice(-1), ...group], modify(either(choices))));
    else parts.push(orSpelledOut(group, either(text === "}" && choices.length === 1 ? [] : choices)));
  }
  return parts;
}

const OPENINGS = new Map([
  ["}", "{"],
  [")", "("],
]);
const nothing: Step = (_, starts) => starts;
const MODIFIERS = new Map<string, (group: Step) => Step>([
  ["@", (group) => group],
  ["+", oneOrMore],
  ["?", (group) => either([nothing, group])],
  ["*", (group) => either([nothing, oneOrMore(group)])],
  ["!", anythingBut],
]);

function orSpelledOut(parts: readonly Part[], step: Step): Part {
  return { text: source(parts), step: either([step, spelledOut(source(parts))]) };
}

function oneOrMore(step: Step): Step {
  return (subject, starts) => {
    const ends = new Set(step(subject, starts));
    for (const at of ends) for (const end of step(subject, [at])) ends.add(end);
    return [...ends].sort((a, b) => a - b);
  };
}

function anythingBut(step: Step): Step {
  const from = (subject: Subject, at: number): number[] => {
    const matched = new Set(step(subject, [at]));
    return anyRun(subject, [at]).filter((end) => !matched.has(end));
  };
  return (subject, starts) => [...new Set(starts.flatMap((at) => from(subject, at)))].sort((a, b) => a - b);
}

function single(text: string): Part {
  return { text, step: text === "*" ? anyRun : character((char) => text === "?" || char === text) };
}

function characterClass(text: string): Step {
  const isNegated = /^\[[!^]./s.test(text.slice(0, -1));
  const ranges = [...text.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gs)];
  return character((char) => ranges.some(([, low = "", high = low]) => char >= low && char <= high) !== isNegated);
}

function splitAt(separator: string, parts: readonly Part[]): Part[][] {
  const groups: Part[][] = [[]];
  for (const part of parts) {
    if (part.text === separator) groups.push([]);
    else groups.at(-1)?.push(part);
  }
  return groups;
}

const source = (parts: readonly Part[]): string => parts.map(({ text }) => text).join("");

function spelledOut(text: string): Step {
  let step: Step | undefined;
  return (subject, starts) => {
    if (!step) subject.budget.spend(STEPS_PER_PLACE * text.length);
    step ??= sequence(text.split("").map(single));
    return step(subject, starts);
  };
}

const anyRun: Step = ({ name, budget }, starts) => {
  budget.spend(STEPS_PER_PLACE * (name.length + 1 - (starts[0] ?? name.length)));
  const ends: number[] = [];
  for (let at = starts[0] ?? Infinity; at <= name.length; at++) ends.push(at);
  return ends;
};

function character(fits: (char: string) => boolean): Step {
  return ({ name, budget }, starts) => {
    budget.spend(STEPS_PER_PLACE * starts.length);
    return starts.filter((at) => at < name.length && fits(name.charAt(at))).map((at) => at + 1);
  };
}

function sequence(parts: readonly Part[]): Step {
  return (subject, starts) => parts.reduce((at, { step }) => (at.length > 0 ? step(subject, at) : at), starts);
}

function either(steps: readonly Step[]): Step {
  return (subject, starts) => {
    subject.budget.spend(STEPS_PER_PLACE * steps.length * starts.length);
    return [...new Set(steps.flatMap((step) => step(subject, starts)))].sort((a, b) => a - b);
  };
}

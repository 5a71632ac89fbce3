/** How tools are named behind a gateway, and the globs by which a user picks tools. */
import { UserError } from "../system/user-error.ts";
import type { Tool } from "./types.ts";

/** Stands between a target and a tool's name, as in an AgentCore Gateway: `orders___get_order`. */
export const SEPARATOR = "___";

export const DEFAULT_SEARCH_TOOL = "x_amz_bedrock_agentcore_search";

/** The tools of `dispatch` mode that run another one. */
export const CALL_TOOL = "call_tool";
export const CALL_READ_TOOL = "call_read_tool";

/** A tool's `target___tool` name. One that has the separator already stays as it is. */
export function gatewayName({ definition: { name }, target, shortName }: Tool, defaultTarget: string): string {
  if (name.includes(SEPARATOR)) return name;
  // A target may be a server's display name, with characters that clients refuse in a tool name.
  return (target ?? defaultTarget).replace(/[^A-Za-z0-9_-]+/g, "-") + SEPARATOR + (shortName ?? name);
}

/** The `tool` of `target___tool`, or `undefined` for a name with no target. */
export function withoutTarget(name: string): string | undefined {
  const at = name.indexOf(SEPARATOR);
  return at === -1 ? undefined : name.slice(at + SEPARATOR.length);
}

/**
 * Tests whether a name fits one of the globs, which take `*`, `?`, `[a-z]`, `[!a]` or `[^a]`, `{a,b}`, and the groups of
 * extended globs: `(a|b)`, `!(a)`, `(a)?`, `[0-9]+`. A name is no path, so `/`, `.` and `\` are ordinary characters.
 */
export function globMatcher(globs: readonly string[]): (name: string) => boolean {
  const exact = new Set(globs);
  const steps = globs.filter(isGlob).map((glob) => {
    const plain = glob.replace(/\[:(\w+):\]/g, (text, name: string) => NAMED_CLASSES.get(name) ?? text);
    // Read as ordinary characters, these would match nothing and let a denied tool through.
    if (/\[:\w+:\]/.test(plain) || plain.replace(CLASS, "").includes('"')) {
      const fix = 'Patterns take *, ?, [a-z], [!a] and {a,b}. Write a literal " as ["].';
      throw new UserError(`Cannot read the tool pattern ${JSON.stringify(glob)}. ${fix}`);
    }
    return either(splitAt("|", parse(plain)).map(sequence));
  });
  return (name) => exact.has(name) || steps.some((step) => step(name, [0]).at(-1) === name.length);
}

/** Whether a pattern may fit other names than itself. */
export function isGlob(pattern: string): boolean {
  return /[*?[{(|]/.test(pattern);
}

/** Splits a list at its commas, except those inside a glob's braces or brackets. */
export function splitGlobs(list: string): string[] {
  return splitAt(",", parse(list)).map(source);
}

const CLASS = /\[[!^]?.[^\]]*\]/gs;
const TOKEN = new RegExp(`${CLASS.source}|.`, "gs");
const NAMED_CLASSES = new Map(
  Object.entries({ digit: "0-9", lower: "a-z", upper: "A-Z", alpha: "a-zA-Z", alnum: "a-zA-Z0-9", word: "a-zA-Z0-9_" }),
);

/**
 * Takes the places in a name at which a part of a glob may start, in rising order, and gives those at which it may end.
 * Following all places at once needs no backtracking, so no pattern takes exponential time.
 */
type Step = (name: string, starts: number[]) => number[];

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
    const opening = parts.findLastIndex((part) => part.text === OPENINGS.get(text));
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
  return (name, starts) => {
    const ends = new Set(step(name, starts));
    for (const at of ends) for (const end of step(name, [at])) ends.add(end);
    return [...ends].sort((a, b) => a - b);
  };
}

function anythingBut(step: Step): Step {
  const from = (name: string, at: number): number[] => {
    const matched = new Set(step(name, [at]));
    return anyRun(name, [at]).filter((end) => !matched.has(end));
  };
  return (name, starts) => [...new Set(starts.flatMap((at) => from(name, at)))].sort((a, b) => a - b);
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

const spelledOut = (text: string): Step => sequence(text.split("").map(single));

const anyRun: Step = (name, starts) => {
  const ends: number[] = [];
  for (let at = starts[0] ?? Infinity; at <= name.length; at++) ends.push(at);
  return ends;
};

function character(fits: (char: string) => boolean): Step {
  return (name, starts) => starts.filter((at) => at < name.length && fits(name.charAt(at))).map((at) => at + 1);
}

function sequence(parts: readonly Part[]): Step {
  return (name, starts) => parts.reduce((at, { step }) => (at.length > 0 ? step(name, at) : at), starts);
}

function either(steps: readonly Step[]): Step {
  return (name, starts) => [...new Set(steps.flatMap((step) => step(name, starts)))].sort((a, b) => a - b);
}

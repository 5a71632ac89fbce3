/** How tools are named behind a gateway, and the globs by which a user picks tools. */
import { UserError } from "../system/user-error.ts";
import type { Tool } from "./types.ts";

/** Stands between a target and a tool's name, as in an AgentCore Gateway: `orders___get_order`. */
export const SEPARATOR = "___";

export const DEFAULT_SEARCH_TOOL = "x_amz_bedrock_agentcore_search";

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
 * Tests whether a name fits one of the globs, which take `*`, `?`, `[a-z]`, `[!a]` or `[^a]`, and `{a,b}`. A name is no
 * path, so `/`, `.` and `\` are ordinary characters. Throws a `UserError` for the syntax of other glob dialects, which
 * would otherwise match nothing and let a denied tool through.
 */
export function globMatcher(globs: readonly string[]): (name: string) => boolean {
  for (const glob of globs) {
    if (!/\[:\w+:\]/.test(glob) && !OTHER_DIALECTS.test(glob.replace(CLASS, "[]"))) continue;
    throw new UserError(
      `Cannot read the tool pattern ${JSON.stringify(glob)}. Patterns take *, ?, [a-z], [!a] and {a,b}: write {a,b} ` +
        'for (a|b), and put a literal (, ", | or + in brackets, as in [(].',
    );
  }
  const exact = new Set(globs);
  const steps = globs.filter(isGlob).map((glob) => sequence(parse(glob)));
  return (name) => exact.has(name) || steps.some((step) => step(name, [0]).at(-1) === name.length);
}

/** Whether a pattern may fit other names than itself. */
export function isGlob(pattern: string): boolean {
  return /[*?[{]/.test(pattern);
}

/** Splits a list at its commas, except those inside a glob's braces or brackets. */
export function splitGlobs(list: string): string[] {
  return splitAtCommas(parse(list)).map(source);
}

const CLASS = /\[[!^]?.[^\]]*\]/gs;
const TOKEN = new RegExp(`${CLASS.source}|.`, "gs");
/** Groups such as `(a|b)` and `!(a)`, a bare `a*|b*`, quoting, and repetition such as `[0-9]+`. */
const OTHER_DIALECTS = /[()|"]|[\]}]\+/;

/**
 * Takes the places in a name at which a part of a glob may start, in rising order, and gives those at which it may end.
 * Following all places at once needs no backtracking, so a match takes time linear in the name.
 */
type Step = (name: string, starts: number[]) => number[];

interface Part {
  text: string;
  step: Step;
}

/** Brackets and braces also match themselves, since a name may hold them. Unpaired, they match nothing else. */
function parse(glob: string): Part[] {
  const parts: Part[] = [];
  for (const text of glob.match(TOKEN) ?? []) {
    const opening = text === "}" ? parts.findLastIndex((part) => part.text === "{") : -1;
    parts.push(text.length === 1 ? single(text) : { text, step: either([characterClass(text), spelledOut(text)]) });
    if (opening === -1) continue;
    const group = parts.splice(opening);
    const choices = splitAtCommas(group.slice(1, -1)).map(sequence);
    const step = choices.length > 1 ? either([...choices, spelledOut(source(group))]) : sequence(group);
    parts.push({ text: source(group), step });
  }
  return parts;
}

function single(text: string): Part {
  return { text, step: text === "*" ? anyRun : character((char) => text === "?" || char === text) };
}

function characterClass(text: string): Step {
  const isNegated = /^\[[!^]./s.test(text.slice(0, -1));
  const ranges = [...text.slice(isNegated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gs)];
  return character((char) => ranges.some(([, low = "", high = low]) => char >= low && char <= high) !== isNegated);
}

function splitAtCommas(parts: readonly Part[]): Part[][] {
  const groups: Part[][] = [[]];
  for (const part of parts) {
    if (part.text === ",") groups.push([]);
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

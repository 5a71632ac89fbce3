/** Turns a JavaScript regular expression into instructions for `machine.ts`. */
import { type AST, RegExpParser } from "@eslint-community/regexpp";
import { type CharacterTest, characterTest, literalTest } from "./characters.ts";
import { openingOf } from "./opening.ts";

/** `memo` numbers the choices that need trying only once at each place in the text. It is -1 for the others. */
export type Instruction =
  | { op: "run"; test: CharacterTest; min: number; max: number; back: boolean; memo: number; next: Instruction }
  | { op: "character"; test: CharacterTest; back: boolean; next: Instruction }
  | { op: "fork"; next: Instruction; other: Instruction; memo: number }
  | { op: "count"; register: number; min: number; max: number; fork: Instruction; body: Instruction; next: Instruction }
  | { op: "mark" | "moved" | "increment"; register: number; next: Instruction }
  | { op: "clear"; registers: number[]; next: Instruction }
  | { op: "capture"; register: number; mark: number; next: Instruction }
  | { op: "reference"; registers: number[]; back: boolean; flags: string; next: Instruction }
  | { op: "start" | "end"; multiline: boolean; next: Instruction }
  | { op: "boundary"; test: CharacterTest; negate: boolean; next: Instruction }
  | { op: "look"; body: Instruction; negate: boolean; next: Instruction }
  | { op: "match" };

export interface Program {
  first: Instruction;
  isUnicode: boolean;
  isAnchored: boolean;
  opening: RegExp | undefined;
  registers: number;
  /** For each group, the register of its start. The next one holds its end. */
  groups: number[];
}

interface Scope {
  flags: string;
  /** Inside a lookbehind, the text is read from right to left. */
  back: boolean;
  /** Whether all that follows depends only on the place in the text. */
  isMemoryless: boolean;
}

const MATCH: Instruction = { op: "match" };
/** A counted group is written out while that takes no more source than this, since a counter rules out `memo`. */
const MOST_UNROLLED = 20_000;

export function compileProgram(source: string, flags: string): Program {
  const isUnicode = flags.includes("u");
  const pattern = new RegExpParser().parsePattern(source, 0, source.length, { unicode: isUnicode });
  const all = descendants(pattern);
  const groups = new Map(all.filter(({ type }) => type === "CapturingGroup").map((group, at) => [group, 2 * at]));
  const hasReferences = all.some(({ type }) => type === "Backreference");
  const tests = new Map<string, CharacterTest>();
  let registers = 2 * groups.size;
  let memos = 0;
  let unrolled = 0;

  const memoIn = ({ isMemoryless }: Scope): number => (isMemoryless ? memos++ : -1);

  function testOf(raw: string, { flags }: Scope): CharacterTest {
    const test = tests.get(`${flags}/${raw}`) ?? characterTest(raw, flags);
    tests.set(`${flags}/${raw}`, test);
    return test;
  }

  function singleTest(node: AST.Element, scope: Scope): CharacterTest | undefined {
    if (node.type === "Character") return literalTest(node.value, scope.flags);
    return node.type === "CharacterClass" || node.type === "CharacterSet" ? testOf(node.raw, scope) : undefined;
  }

  function either(alternatives: AST.Alternative[], scope: Scope, next: Instruction): Instruction {
    return alternatives
      .map(({ elements }) =>
        (scope.back ? elements : elements.toReversed()).reduce((after, node) => element(node, scope, after), next),
      )
      .reduceRight((other, first, at) => ({ op: "fork", next: first, other, memo: at === 0 ? memoIn(scope) : -1 }));
  }

  function element(node: AST.Element, scope: Scope, next: Instruction): Instruction {
    const { back, flags } = scope;
    const test = singleTest(node, scope);
    if (test) return { op: "character", test, back, next };
    switch (node.type) {
      case "Group":
        return either(node.alternatives, { ...scope, flags: modified(flags, node.modifiers) }, next);
      case "CapturingGroup": {
        const mark = registers++;
        const close: Instruction = { op: "capture", register: groups.get(node) ?? 0, mark, next };
        return { op: "mark", register: mark, next: either(node.alternatives, scope, close) };
      }
      case "Backreference": {
        const referred = [node.resolved].flat().map((group) => groups.get(group) ?? 0);
        return { op: "reference", registers: referred, back, flags, next };
      }
      case "Quantifier":
        return repeated(node, scope, next);
      case "Assertion":
        return assertion(node, scope, next);
      default:
        throw new SyntaxError(`${node.raw} needs the v flag`);
    }
  }

  function assertion(node: AST.Assertion, scope: Scope, next: Instruction): Instruction {
    if (node.kind === "word") return { op: "boundary", test: testOf("\\w", scope), negate: node.negate, next };
    if (!("alternatives" in node)) return { op: node.kind, multiline: scope.flags.includes("m"), next };
    const inside = { ...scope, back: node.kind === "lookbehind", isMemoryless: false };
    return { op: "look", body: either(node.alternatives, inside, MATCH), negate: node.negate, next };
  }

  /** https://tc39.es/ecma262/#sec-runtime-semantics-repeatmatcher-abstract-operation */
  function repeated({ element: node, min, max, greedy }: AST.Quantifier, scope: Scope, next: Instruction): Instruction {
    const test = greedy && singleTest(node, scope);
    if (test) return { op: "run", test, min, max, back: scope.back, memo: memoIn(scope), next };

    const inner = descendants(node).flatMap((each) => groups.get(each) ?? []);
    const round = (within: Scope, after: Instruction): Instruction => {
      const body = element(node, within, after);
      return inner.length > 0 ? { op: "clear", registers: inner, next: body } : body;
    };
    /** A round beyond `min` must not be empty. */
    const optional = (within: Scope, after: Instruction): Instruction => {
      const register = registers++;
      const body: Instruction = { op: "mark", register, next: round(within, { op: "moved", register, next: after }) };
      return { op: "fork", next: greedy ? body : next, other: greedy ? next : body, memo: memoIn(within) };
    };

    const copies = max === Infinity ? min + 1 : max;
    const growth = (copies - 1) * node.raw.length;
    if (copies > 1 && unrolled + growth > MOST_UNROLLED) {
      const within = { ...scope, isMemoryless: false };
      const register = registers++;
      const count: Instruction = { op: "count", register, min, max, fork: MATCH, body: MATCH, next };
      const again: Instruction = { op: "increment", register, next: count };
      // One copy serves both kinds of round. Those up to `min` skip the mark, so they may be empty.
      const mark = registers++;
      const body = round(within, { op: "moved", register: mark, next: again });
      const marked: Instruction = { op: "mark", register: mark, next: body };
      count.body = { op: "clear", registers: [mark], next: body };
      count.fork = { op: "fork", next: greedy ? marked : next, other: greedy ? next : marked, memo: -1 };
      return { op: "clear", registers: [register], next: count };
    }
    unrolled += Math.max(0, growth);
    let first = next;
    if (max === Infinity) {
      const loop: Instruction = { op: "fork", next, other: next, memo: -1 };
      first = Object.assign(loop, optional(scope, loop));
    } else for (let left = max - min; left > 0; left--) first = optional(scope, first);
    for (let left = min; left > 0; left--) first = round(scope, first);
    return first;
  }

  const first = either(pattern.alternatives, { flags, back: false, isMemoryless: !hasReferences }, MATCH);
  const isAnchored = !flags.includes("m") && pattern.alternatives.every(({ elements }) => elements[0]?.raw === "^");
  const opening = isAnchored ? undefined : openingOf(pattern, flags);
  return { first, isUnicode, isAnchored, opening, registers, groups: [...groups.values()] };
}

/** A node and all inside it, in the order of the source. */
function descendants(root: AST.Node): AST.Node[] {
  const found = [root];
  for (const node of found) {
    if (node.type === "Quantifier") found.push(node.element);
    else if (node.type === "Alternative") for (const inner of node.elements) found.push(inner);
    else if ("alternatives" in node) for (const inner of node.alternatives) found.push(inner);
  }
  return found.sort((a, b) => a.start - b.start);
}

/** The flags inside `(?i-s:…)`. */
function modified(flags: string, modifiers: AST.Modifiers | null): string {
  const kept = [...flags].filter((flag) => !modifiers?.remove?.raw.includes(flag));
  return [...new Set([...kept, ...(modifiers?.add.raw ?? "")])].join("");
}

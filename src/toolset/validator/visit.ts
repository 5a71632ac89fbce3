/** One value against one schema. Rules look at the value, and tell the visit what is wrong. */
import { type Budget, LimitError } from "../../system/budget.ts";
import { clip, count } from "../../system/words.ts";
import type { ArgumentIssue } from "../errors.ts";

export const MOST_ISSUES = 100;
/** Schemas being applied inside each other. Node's stack holds this many for a verdict, and fewer for the faults. */
const DEEPEST = 1500;
const STEPS_PER_VISIT = 4;
/** A visit that took fewer steps is cheaper to repeat than to remember. */
const WORTH_REMEMBERING = 200;

export type Rule = (value: unknown, visit: Visit) => void;

/** A schema, ready to run. Its rules are made when a value first reaches it. */
export interface Node {
  rules(): readonly Rule[];
  /** Whether it has `unevaluatedProperties` or `unevaluatedItems`. */
  readonly needsEvaluated: boolean;
}

const EXPLAINS = 1;
const TRACKS = 2;

/** What the visits of one check share. */
export class Run {
  readonly budget: Budget;
  /** For each schema that is being applied through a reference, the value that it is being applied to. */
  readonly entered = new Map<Node, unknown>();
  /** The keys of large objects, which are slow to list. */
  readonly keyLists = new Map<object, string[]>();
  /** Without this, alternatives that refer to one schema would each check the whole subtree again, at every level. */
  readonly #visits: (Map<Node, Map<unknown, Visit>> | undefined)[] = [];
  #depth = 0;

  constructor(budget: Budget) {
    this.budget = budget;
  }

  /** Unless it `explains`, a visit ends at the first fault. If it `tracks`, it notes the keys that were evaluated. */
  visit(node: Node, value: unknown, explains: boolean, tracks = false): Visit {
    const mode = (explains ? EXPLAINS : 0) | (tracks || node.needsEvaluated ? TRACKS : 0);
    const rules = node.rules();
    const before = this.budget.spent;
    this.budget.spend(STEPS_PER_VISIT + rules.length);
    const known = this.#visits[mode]?.get(node)?.get(value);
    if (known) return known;

    if (++this.#depth > DEEPEST) throw new LimitError(`${count(DEEPEST)} schemas inside each other`);
    const visit = new Visit(this, mode);
    for (let at = 0; at < rules.length && !visit.isOver; at++) rules[at]?.(value, visit);
    this.#depth--;
    if (this.budget.spent - before >= WORTH_REMEMBERING) this.#remember(mode, node, value, visit);
    return visit;
  }

  #remember(mode: number, node: Node, value: unknown, visit: Visit): void {
    this.budget.spend(20);
    const byNode = this.#visits[mode] ?? new Map<Node, Map<unknown, Visit>>();
    this.#visits[mode] = byNode.set(node, (byNode.get(node) ?? new Map<unknown, Visit>()).set(value, visit));
  }
}

export class Visit {
  readonly run: Run;
  /** With paths from this value. There is one more than `MOST_ISSUES` if some were left out. */
  readonly issues: ArgumentIssue[] | undefined;
  /** The keys or indexes that some keyword has dealt with. */
  readonly evaluated: Set<string | number> | undefined;
  fits = true;
  /** Whether looking further would add nothing. */
  isOver = false;

  constructor(run: Run, mode: number) {
    this.run = run;
    this.issues = mode & EXPLAINS ? [] : undefined;
    this.evaluated = mode & TRACKS ? new Set() : undefined;
  }

  spend(steps: number): void {
    this.run.budget.spend(steps);
  }

  fail(describe: () => string | ArgumentIssue): void {
    this.fits = false;
    if (this.issues && !this.isOver) {
      const told = describe();
      const issue: ArgumentIssue = typeof told === "string" ? { kind: "other", path: [], message: told } : told;
      this.spend(STEPS_PER_VISIT + (issue.path.length >> 2));
      this.issues.push(issue);
    }
    this.isOver = !this.issues || this.issues.length > MOST_ISSUES;
  }

  /** The value must fit this schema too. */
  also(node: Node, value: unknown): void {
    const inner = this.run.visit(node, value, this.issues !== undefined, this.evaluated !== undefined);
    this.#adopt(inner);
    this.failWith(inner);
  }

  /** Whether the value fits a schema, which it need not. */
  tries(node: Node, value: unknown): boolean {
    const inner = this.run.visit(node, value, false, this.evaluated !== undefined);
    if (inner.fits) this.#adopt(inner);
    return inner.fits;
  }

  /** A field or item of the value must fit this schema. */
  inside(node: Node, part: unknown, key: string | number): void {
    this.markEvaluated(key);
    this.failWith(this.run.visit(node, part, this.issues !== undefined), key);
  }

  markEvaluated(key: string | number): void {
    if (this.evaluated?.add(key)) this.spend(STEPS_PER_VISIT);
  }

  /** Takes over the faults of another visit, which was to the part at `key` if one is given. */
  failWith({ fits, issues }: Visit, key?: string | number): void {
    if (fits) return;
    this.fits = false;
    this.isOver ||= !this.issues;
    for (const issue of issues ?? [])
      this.fail(() => (key === undefined ? issue : { ...issue, path: [keyText(key), ...issue.path] }));
  }

  #adopt({ evaluated }: Visit): void {
    if (this.evaluated) for (const key of evaluated ?? []) this.markEvaluated(key);
  }
}

export function keyText(key: string | number): string {
  return clip(String(key), 300);
}

/** Gives the node of a schema that stands inside another. */
export type NodeOf = (schema: unknown) => Node;

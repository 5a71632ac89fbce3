/** Keywords that apply other schemas to the same value. */
import type { JsonObject } from "../../system/json.ts";
import { clip } from "../../system/words.ts";
import type { ArgumentIssue } from "../errors.ts";
import type { Node, NodeOf, Rule, Visit } from "./visit.ts";

const LONGEST_REASONS = 1000;

/** A reference that comes back to itself on the same value asks nothing more of it. */
export function referenceRule(target: Node): Rule {
  return (value, visit) => {
    const { entered } = visit.run;
    const outer = entered.get(target);
    if (outer === value) return;
    entered.set(target, value);
    visit.also(target, value);
    entered.set(target, outer);
  };
}

export function* combiningRules(schema: JsonObject, nodeOf: NodeOf): Iterable<Rule> {
  const [anyOf, allOf, oneOf] = [schema.anyOf, schema.allOf, schema.oneOf].map((list) =>
    Array.isArray(list) ? list.map(nodeOf) : undefined,
  );
  if (schema.not !== undefined) {
    const not = nodeOf(schema.not);
    yield (value, visit) => {
      if (visit.run.visit(not, value, false).fits) visit.fail(() => 'matched "not" schema');
    };
  }
  if (anyOf) {
    yield (value, visit) => {
      let fits = false;
      // Each alternative that fits adds to what was evaluated.
      for (const node of anyOf) if ((!fits || visit.evaluated) && visit.tries(node, value)) fits = true;
      if (!fits) failAll(anyOf, value, visit, "does not match any subschemas");
    };
  }
  for (const node of allOf ?? []) yield (value, visit) => visit.also(node, value);
  if (oneOf) {
    yield (value, visit) => {
      let matches = 0;
      for (const node of oneOf) if (visit.tries(node, value)) matches++;
      if (matches === 1) return;
      const summary = `does not match exactly one subschema (${matches} matches)`;
      if (matches === 0) failAll(oneOf, value, visit, summary);
      else visit.fail(() => summary);
    };
  }
  if (schema.if !== undefined) {
    const [condition, ifSo, ifNot] = [nodeOf(schema.if), nodeOf(schema.then), nodeOf(schema.else)];
    yield (value, visit) => visit.also(visit.tries(condition, value) ? ifSo : ifNot, value);
  }
}

/**
 * Gives each alternative's reasons. Where they are too long to show, as in a nested filter, and one alternative reaches
 * deeper into the value than the rest, that is taken for the one that was meant, and its faults are given.
 */
function failAll(alternatives: readonly Node[], value: unknown, visit: Visit, summary: string): void {
  const tries = visit.issues ? alternatives.map((node) => visit.run.visit(node, value, true)) : [];
  let reasons = "";
  for (const { issues = [] } of tries) {
    for (const { path, message } of issues) {
      if (reasons.length > LONGEST_REASONS) break;
      reasons += `${reasons && "; "}${`${path.join(".")} ${message}`.trim()}`;
    }
  }
  visit.spend(reasons.length >> 3);
  const text = `fits none of its alternatives (${reasons})`;
  const meant = text.length > LONGEST_REASONS ? deepest(tries, visit) : undefined;
  if (meant) visit.failWith(meant);
  else visit.fail(() => (reasons ? clip(text, LONGEST_REASONS) : summary));
}

/** The one try whose shallowest fault lies deeper than that of any other. */
function deepest(tries: readonly Visit[], visit: Visit): Visit | undefined {
  const shallowest = (issues: readonly ArgumentIssue[]): number => Math.min(...issues.map(({ path }) => path.length));
  const depths = tries.map(({ issues = [] }) => {
    visit.spend(issues.length);
    return issues.length > 0 ? shallowest(issues) : 0;
  });
  const most = depths.reduce((a, b) => Math.max(a, b), 0);
  return depths.indexOf(most) === depths.lastIndexOf(most) ? tries[depths.indexOf(most)] : undefined;
}

import type { JsonObject } from "../../system/json.ts";
import { identityOf } from "./identity.ts";
import type { Node, NodeOf, Rule, Visit } from "./visit.ts";

const forArrays =
  (rule: (items: readonly unknown[], visit: Visit) => void): Rule =>
  (value, visit) => {
    if (Array.isArray(value)) rule(value, visit);
  };

export function* arrayRules(schema: JsonObject, nodeOf: NodeOf): Iterable<Rule> {
  const { minItems, maxItems, prefixItems, items: each } = schema;
  if ((minItems ?? maxItems) !== undefined) {
    const [least, most] = [Number(minItems), Number(maxItems)];
    yield forArrays(({ length }, visit) => {
      if (length > most) visit.fail(() => `Array has too many items (${length} > ${most})`);
      if (length < least) visit.fail(() => `Array has too few items (${length} < ${least})`);
    });
  }
  // Before 2020-12, a tuple is a list in `items`, and `additionalItems` is for the rest.
  const tuple = [prefixItems, each].find(Array.isArray)?.map(nodeOf) ?? [];
  const rest = Array.isArray(each) ? schema.additionalItems : each;
  if (tuple.length > 0 || rest !== undefined) {
    const others = rest === undefined ? undefined : nodeOf(rest);
    yield forArrays((items, visit) => {
      for (let at = 0; at < items.length && !visit.isOver; at++) {
        const node = tuple[at] ?? others;
        if (!node) return;
        visit.inside(node, items[at], at);
      }
    });
  }
  if (schema.contains !== undefined) yield containsRule(nodeOf(schema.contains), schema);
  if (schema.uniqueItems) yield forArrays(checkUnique);
}

function containsRule(node: Node, { minContains, maxContains }: JsonObject): Rule {
  const [least, most] = [Number(minContains ?? 1), Number(maxContains)];
  function tooFew(length: number, found: number): string {
    if (minContains === undefined) {
      return length === 0
        ? "Array is empty. It must contain at least one item matching the schema"
        : "Array does not contain item matching schema";
    }
    return length < least
      ? `Array has less items (${length}) than minContains (${least})`
      : `Array must contain at least ${least} items matching schema. Only ${found} items were found`;
  }
  return forArrays((items, visit) => {
    let found = 0;
    for (const [at, item] of items.entries()) {
      if (!visit.run.visit(node, item, false).fits) continue;
      visit.markEvaluated(at);
      found++;
    }
    if (found < least) visit.fail(() => tooFew(items.length, found));
    else if (found > most)
      visit.fail(() => `Array may contain at most ${most} items matching schema. ${found} items were found`);
  });
}

/** Names the first item that is repeated, and its first repeat. */
function checkUnique(items: readonly unknown[], visit: Visit): void {
  if (items.length < 2) return;
  const firsts = new Map<string, number>();
  let pair: number[] | undefined;
  for (const [at, item] of items.entries()) {
    const identity = identityOf(item, "digits", visit.run.budget);
    const first = firsts.get(identity);
    if (first === undefined) firsts.set(identity, at);
    else if (first < (pair?.[0] ?? Infinity)) pair = [first, at];
  }
  if (pair) visit.fail(() => `Duplicate items at indexes ${pair.join(" and ")}`);
}

export function* unevaluatedItems(schema: JsonObject, nodeOf: NodeOf): Iterable<Rule> {
  if (schema.unevaluatedItems === undefined) return;
  const node = nodeOf(schema.unevaluatedItems);
  yield forArrays((items, visit) => {
    for (let at = 0; at < items.length && !visit.isOver; at++) {
      if (!visit.evaluated?.has(at)) visit.inside(node, items[at], at);
    }
  });
}

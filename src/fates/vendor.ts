import { type Breach, checkTools, describeBreach, isSure } from "../model/rules/check.ts";
import { PLACES } from "../model/rules/declarations.ts";
import type { JsonObject } from "../system/json.ts";
import { pointerTo } from "../system/pointer.ts";
import { childOf, refKeys } from "../toolset/schema/subschemas.ts";
import { type ApiName, type Difference, isDeclared, type Treatment } from "../toolset/treatment.ts";

/**
 * Adds what the model's API would refuse to the tools at fault. `ownTools` is how many tools of its own the client
 * sends, which a limit on their number counts first. Error texts have N for a tool's index and NAME for its name, so
 * that one fault reads the same in every tool.
 */
export function applyVendorRules(api: ApiName, treatments: readonly Treatment[], ownTools: number): Treatment[] {
  const sent = [...new Set(treatments.flatMap(({ shown }) => (shown && isDeclared(shown) ? shown : [])))];
  const declarations = sent.map((shown) => ({ ...shown, place: PLACES[api]("N") }));
  const found = checkTools(api, { declarations, others: ownTools }, "NAME");
  const breachesOf = new Map(sent.map((shown, at) => [shown, found[at]]));
  return treatments.map((treatment) => {
    const { tool, shown, differences } = treatment;
    const added = (shown && breachesOf.get(shown))?.map((breach) => asDifference(breach, tool.definition));
    return added?.length ? { ...treatment, differences: [...differences, ...added] } : treatment;
  });
}

function asDifference(breach: Breach, definition: JsonObject): Difference {
  const { at, rule } = breach;
  const keys =
    at === "tool" ? [] : at === "name" ? ["name"] : ["inputSchema", ...keysAsSent(definition.inputSchema, at)];
  return {
    change: isSure(breach) ? "refused" : "at_risk",
    rule: rule.id,
    path: pointerTo(keys),
    message: describeBreach(breach),
    fix: rule.fix,
    basis: rule.source,
  };
}

/** Follows a path in the client's schema as far as the server's has it, through any `$ref` that the client inlined. */
function keysAsSent(root: unknown, path: readonly string[]): string[] {
  let keys: string[] = [];
  let value = root;
  for (const key of path) {
    const followed = new Set<unknown>();
    while (childOf(value, key) === undefined) {
      const target = refKeys(childOf(value, "$ref"));
      const next = target?.reduce(childOf, root);
      if (!target || next === undefined || followed.has(next)) return keys;
      followed.add(next);
      [keys, value] = [target, next];
    }
    keys.push(key);
    value = childOf(value, key);
  }
  // What is wrong with an inlined schema as a whole is wrong with the target of its $ref.
  const target = childOf(value, "type") === undefined ? refKeys(childOf(value, "$ref")) : undefined;
  return target && childOf(target.reduce(childOf, root), "type") === "array" ? target : keys;
}

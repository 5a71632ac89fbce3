import { isObject, type JsonObject } from "../../system/json.ts";
import { arrayRules, unevaluatedItems } from "./array-rules.ts";
import { combiningRules, referenceRule } from "./combining-rules.ts";
import { enforceable } from "./enforceable.ts";
import { objectRules, unevaluatedProperties } from "./object-rules.ts";
import { REFERENCES, type Resolve, resolverFor } from "./references.ts";
import { identityRules, numberRules, stringRules } from "./value-rules.ts";
import type { Node, Rule } from "./visit.ts";

const nodeWith = (rules: Rule[]): Node => ({ rules: () => rules, needsEvaluated: false });
const ANYTHING = nodeWith([]);
const NOTHING = nodeWith([(_, visit) => visit.fail(() => ({ kind: "extra", path: [], message: "is not allowed" }))]);

/** Reads every draft from 4 to 2020-12. What is no schema allows anything. */
export function compileSchema(root: JsonObject): Node {
  const nodes = new Map<JsonObject, Node>();
  // Before 2019-09 the siblings of a $ref do not count.
  const refStandsAlone = typeof root.$schema === "string" && /draft-0[467]/.test(root.$schema);
  let resolve: Resolve | undefined;

  function nodeOf(schema: unknown): Node {
    if (!isObject(schema)) return schema === false ? NOTHING : ANYTHING;
    let rules: Rule[] | undefined;
    const node = nodes.get(schema) ?? {
      rules: () => (rules ??= rulesOf(schema)),
      needsEvaluated: (schema.unevaluatedProperties ?? schema.unevaluatedItems) !== undefined,
    };
    nodes.set(schema, node);
    return node;
  }

  function rulesOf(written: JsonObject): Rule[] {
    const references = REFERENCES.filter((keyword) => written[keyword] !== undefined).flatMap((keyword) => {
      resolve ??= resolverFor(root);
      const target = resolve(written, keyword);
      return target === undefined ? [] : referenceRule(nodeOf(target));
    });
    if (refStandsAlone && references.length > 0) return references;
    const schema = enforceable(written);
    return [
      ...references,
      ...identityRules(schema),
      ...combiningRules(schema, nodeOf),
      ...objectRules(schema, nodeOf),
      ...arrayRules(schema, nodeOf),
      ...numberRules(schema),
      ...stringRules(schema),
      // Last, since they depend on what the others evaluated.
      ...unevaluatedProperties(schema, nodeOf),
      ...unevaluatedItems(schema, nodeOf),
    ];
  }

  return nodeOf(root);
}

import { isObject, type JsonObject, own } from "../../system/json.ts";
import { schemaRegex } from "./enforceable.ts";
import { keyText, type NodeOf, type Rule, type Visit } from "./visit.ts";

const STEPS_PER_KEY = 4;
const MANY_KEYS = 100;

const forObjects =
  (rule: (object: JsonObject, visit: Visit) => void): Rule =>
  (value, visit) => {
    if (isObject(value)) rule(value, visit);
  };

const has = (object: JsonObject, key: string): boolean => own(object, key) !== undefined;
const entriesOf = (map: unknown): [string, unknown][] => (isObject(map) ? Object.entries(map) : []);
const namesIn = (list: unknown): string[] =>
  Array.isArray(list) ? list.filter((name) => typeof name === "string") : [];

function keysOf(object: JsonObject, visit: Visit): string[] {
  const keys = visit.run.keyLists.get(object) ?? Object.keys(object).filter((key) => object[key] !== undefined);
  if (keys.length > MANY_KEYS) visit.run.keyLists.set(object, keys);
  visit.spend(STEPS_PER_KEY * keys.length);
  return keys;
}

export function* objectRules(schema: JsonObject, nodeOf: NodeOf): Iterable<Rule> {
  const { minProperties, maxProperties } = schema;
  const required = namesIn(schema.required);
  if (required.length > 0) {
    yield forObjects((object, visit) => {
      visit.spend(required.length);
      for (const key of required) {
        if (!has(object, key))
          visit.fail(() => ({ kind: "missing", path: [keyText(key)], message: "is required but missing" }));
      }
    });
  }
  if ((minProperties ?? maxProperties) !== undefined) {
    const [least, most] = [Number(minProperties), Number(maxProperties)];
    yield forObjects((object, visit) => {
      const { length } = keysOf(object, visit);
      if (length < least) visit.fail(() => `does not have at least ${least} properties`);
      if (length > most) visit.fail(() => `has more than ${most} properties`);
    });
  }
  if (schema.propertyNames !== undefined) {
    const node = nodeOf(schema.propertyNames);
    yield forObjects((object, visit) => {
      for (const key of keysOf(object, visit)) {
        const name = visit.run.visit(node, key, visit.issues !== undefined);
        if (!name.fits) visit.fail(() => `Property name "${keyText(key)}" does not match schema`);
        visit.failWith(name, key);
        if (visit.isOver) return;
      }
    });
  }
  yield* dependencyRules(schema, nodeOf);
  yield* fieldRules(schema, nodeOf);
}

function* dependencyRules(schema: JsonObject, nodeOf: NodeOf): Iterable<Rule> {
  for (const [key, needs] of [schema.dependentRequired, schema.dependentSchemas, schema.dependencies].flatMap(
    entriesOf,
  )) {
    const [names, node] = [namesIn(needs), nodeOf(needs)];
    yield forObjects((object, visit) => {
      if (!has(object, key)) return;
      visit.spend(names.length);
      for (const name of names) {
        if (!has(object, name)) visit.fail(() => `has "${keyText(key)}" but does not have "${keyText(name)}"`);
      }
      visit.also(node, object);
    });
  }
}

function* fieldRules(schema: JsonObject, nodeOf: NodeOf): Iterable<Rule> {
  const properties = new Map(entriesOf(schema.properties).map(([key, inner]) => [key, nodeOf(inner)]));
  if (properties.size > 0) {
    yield forObjects((object, visit) => {
      for (const [key, node] of properties) {
        visit.spend(1);
        if (has(object, key)) visit.inside(node, object[key], key);
        if (visit.isOver) return;
      }
    });
  }
  const patterns = entriesOf(schema.patternProperties).map(([source, inner]) => ({
    regex: schemaRegex(source),
    node: nodeOf(inner),
  }));
  for (const { regex, node } of patterns) {
    if (!regex) continue;
    yield forObjects((object, visit) => {
      for (const key of keysOf(object, visit)) {
        if (regex.test(key, visit.run.budget)) visit.inside(node, object[key], key);
        if (visit.isOver) return;
      }
    });
  }
  // Any key might fit a pattern that cannot be read, so then none is known to be additional.
  if (schema.additionalProperties === undefined || patterns.some(({ regex }) => !regex)) return;
  const additional = nodeOf(schema.additionalProperties);
  yield forObjects((object, visit) => {
    for (const key of keysOf(object, visit)) {
      if (properties.has(key) || patterns.some(({ regex }) => regex?.test(key, visit.run.budget))) continue;
      visit.inside(additional, object[key], key);
      if (visit.isOver) return;
    }
  });
}

export function* unevaluatedProperties(schema: JsonObject, nodeOf: NodeOf): Iterable<Rule> {
  if (schema.unevaluatedProperties === undefined) return;
  const node = nodeOf(schema.unevaluatedProperties);
  yield forObjects((object, visit) => {
    for (const key of keysOf(object, visit)) {
      if (!visit.evaluated?.has(key)) visit.inside(node, object[key], key);
      if (visit.isOver) return;
    }
  });
}

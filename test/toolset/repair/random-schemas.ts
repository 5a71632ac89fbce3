/** Seeded schemas full of what the repairs touch, and arguments from a world small enough that many of them fit. */
import { seededRandom } from "../../../src/system/random.ts";

export const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const NAMES = ["a", "b", "items", "$ref", "c/d e"];
const step = (name) => encodeURIComponent(name.replace("/", "~1"));

export function generator(seed) {
  const random = seededRandom(seed);
  const chance = (odds) => random() < odds;
  const pick = (items) => items[Math.floor(random() * items.length)];
  const some = (items, odds) => items.filter(() => chance(odds));
  const list = (most, make) => Array.from({ length: 1 + Math.floor(random() * most) }, make);

  function value(depth = 2) {
    const kind = random();
    if (depth === 0 || kind < 0.5) return pick([null, true, 0, 1, 2, 2.5, "", "x", "yy"]);
    return kind < 0.72 ? list(3, () => value(depth - 1)).slice(chance(0.2) ? 1 : 0) : args(depth - 1);
  }
  const args = (depth = 2) => Object.fromEntries(some([...NAMES, "z"], 0.28).map((name) => [name, value(depth)]));

  /** A schema as a flawed server spells it (`sent`), and the same in a spelling that Ajv reads (`meant`). */
  function schemas() {
    const isOld = chance(0.3);
    const hasTuples = isOld || chance(0.3);
    const table = pick(["$defs", "$defs", "definitions", "components/schemas"]);
    const pointers = ["#", ...["A", "B", "C"].map((name) => `#/${table}/${name}`)];
    const refs = [];
    const ref = () => {
      refs.push({ $ref: "#" });
      return refs.at(-1);
    };

    function object(depth, at) {
      const properties = some(NAMES, 0.35).map((name) => [name, schema(depth - 1, `${at}/properties/${step(name)}`)]);
      return {
        ...(chance(0.6) && { type: pick(["object", "object", ["object", "null"]]) }),
        ...(chance(0.9) && { properties: Object.fromEntries(properties) }),
        ...(chance(0.3) && { required: [pick(NAMES)] }),
        ...(chance(0.2) && { additionalProperties: pick([false, false, true, { type: "number" }]) }),
        ...(chance(0.07) && { patternProperties: { "^[az]": { type: pick(["string", "number"]) } } }),
        ...(chance(0.07) && { [pick(["minProperties", "maxProperties"])]: pick([1, 2]) }),
        ...(chance(0.05) && { if: { required: [pick(NAMES)] } }),
        ...(chance(0.05) && { [pick(["then", "else"])]: { required: [pick(NAMES)] } }),
        ...(chance(isOld ? 0.02 : 0.12) && { unevaluatedProperties: false }),
      };
    }

    function array(depth, at) {
      const made = { type: pick(["array", ["array", "null"]]) };
      const [first, rest] = hasTuples ? ["items", "additionalItems"] : ["prefixItems", "items"];
      if (chance(0.5)) {
        made[first] = list(2, (_, index) => schema(depth - 1, `${at}/${first}/${index}`));
        if (chance(0.5)) made[rest] = schema(depth - 1, `${at}/${rest}`);
      } else if (chance(0.4)) made.items = schema(depth - 1, `${at}/items`);
      if (!hasTuples && chance(0.5)) made.unevaluatedItems = false;
      return made;
    }

    function schema(depth, at) {
      if (chance(0.15)) pointers.push(at);
      if (chance(0.12)) return chance(0.7);
      const [low, high] = [pick([0, 1]), pick([1, 2])];
      const union = pick(["anyOf", "oneOf", "allOf"]);
      const leaves = [
        () => ({ type: pick(["string", "number", "integer", ["string", "number"]]) }),
        () => pick([{ const: null }, { enum: [1, "x", { type: "array" }] }, { minLength: 1 }]),
        () => pick([{ exclusiveMinimum: low }, { minimum: low }, { exclusiveMaximum: high }, { maximum: high }]),
        ref,
        () => Object.assign(ref(), pick([{ title: "T" }, { maxLength: 1 }, { required: ["a"] }, { type: "number" }])),
      ];
      const branches = [
        () => object(depth, at),
        () => array(depth, at),
        () => array(depth, at),
        () => ({ [union]: [schema(depth - 1, `${at}/${union}/0`), { type: "null" }] }),
      ];
      const made = pick(depth > 0 ? [...leaves, ...branches] : leaves)();
      return Object.assign(made, chance(0.25) && { description: `About ${at}` });
    }

    const named = (name) => [name, (chance(0.6) ? object : schema)(1, `#/${table}/${name}`)];
    const defs = Object.fromEntries(["A", "B", "C"].map(named));
    const part = (at) => (chance(0.4) ? { $ref: `#/${table}/${pick(["A", "B"])}` } : object(2, at));
    const meant = {
      ...(isOld && { $schema: DRAFT_7 }),
      ...(chance(0.75) && object(2, "#")),
      ...(chance(0.25) && { $ref: `#/${table}/A` }),
      ...(chance(0.3) && { allOf: list(2, (_, index) => part(`#/allOf/${index}`)) }),
      ...(chance(0.1) && { anyOf: [part("#/anyOf/0"), pick([{ type: "null" }, { required: ["b"] }])] }),
      ...(table.includes("/") ? { components: { schemas: defs } } : { [table]: defs }),
    };
    for (const one of refs) one.$ref = pick(pointers);
    if (chance(0.05) && isObjectSchema(defs.C) && !table.includes("/")) {
      Object.assign(defs.C, isOld || chance(0.5) ? { $id: "urn:c" } : { $anchor: "c" });
      if (refs[0]) refs[0].$ref = defs.C.$id ?? "#c";
    }
    return { meant, sent: misspelt(meant), hasTuples };
  }

  const isObjectSchema = (schema) => typeof schema === "object";

  /** Spellings that Ajv refuses to compile. No name in `NAMES` is one of the keywords that this goes by. */
  function misspelt(meant) {
    const text = JSON.stringify(meant);
    const sharesProperties = /"\$ref":"[^"]*properties/.test(text);
    return JSON.parse(text, (key, node) => {
      if (typeof node !== "object" || node === null || Array.isArray(node) || key === "properties") return node;
      for (const [flag, bound] of [
        ["exclusiveMinimum", "minimum"],
        ["exclusiveMaximum", "maximum"],
      ]) {
        if (bound in node && chance(0.3)) node[flag] = false;
        else if (flag in node && chance(0.7)) Object.assign(node, { [bound]: node[flag], [flag]: true });
      }
      if (node.properties && chance(0.1)) node[pick(["title", "dependentRequired", "enum"])] = null;
      if (node.properties && Object.keys(node.properties).length === 0 && chance(0.3)) node.properties = [];
      if (node.properties && node.required && chance(0.2)) node.required = [...node.required, ...node.required];
      const needed = node.properties?.[node.required?.[0]];
      if (isObjectSchema(needed) && !needed.required && !sharesProperties) {
        needed.required = true;
        delete node.required;
      }
      return node;
    });
  }

  return { schemas, args };
}

/**
 * The oracle's own judgement. A schema is flattened to what it says about each place in the arguments, and whatever the
 * server said must still be said to the model. It is short so that it can be checked by reading.
 */
import { readDeclaration } from "./declaration.ts";

/** Keywords that limit a value or tell the model about it. Titles, `$schema` and vendors' keys do neither. */
const TELLING = [
  ...["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "minLength", "maxLength", "pattern"],
  ...["format", "minItems", "maxItems", "uniqueItems", "contains", "minProperties", "maxProperties", "propertyNames"],
  ...["patternProperties", "dependentRequired", "not", "if", "then", "else", "default", "examples", "deprecated"],
];
/** Values that say no more than leaving the keyword out. */
const SILENT = {
  minLength: 0,
  minItems: 0,
  minProperties: 0,
  uniqueItems: false,
  deprecated: false,
  default: null,
  propertyNames: { type: "string" },
};

/** Generators write these for every integer. They limit nothing that a model would send. */
const isStorageBound = (keyword, value) =>
  /^m(in|ax)imum$/.test(keyword) && [2 ** 53 - 1, 2 ** 63, 2 ** 64].includes(Math.abs(value));

/** `{fate, losses}`. A fate is `lost`, `hidden`, `whole`, or any of `exposed`, `uncallable`, `cut` and `rewritten`. */
export function judge({ sent, shown, reached }) {
  const isForApps = sent._meta?.ui?.visibility?.includes("model") === false;
  if (!shown) return { fate: isForApps ? "hidden" : "lost", losses: [] };
  const got = shown.via === "code" ? readDeclaration(shown.description) : shown;
  const losses = schemaLosses(sent.inputSchema, got.schema);
  const found = {
    exposed: isForApps,
    uncallable: reached === false,
    cut: !words(got.description).includes(words(sent.description ?? "")),
    rewritten: losses.length > 0,
  };
  return {
    fate:
      Object.keys(found)
        .filter((name) => found[name])
        .join("+") || "whole",
    losses,
  };
}

/** Text without what a reader cannot see: its spacing, invisible marks and Unicode's other spellings of a character. */
const words = (text) => text.normalize("NFKC").replace(/[\s\p{Cf}]/gu, "");
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

const allows = ({ onlyKeys }, key) => onlyKeys.length === 0 || onlyKeys.flat().includes(key);

function schemaLosses(sent, got) {
  const after = flatten(got);
  return [...flatten(sent)].flatMap(([place, was]) => {
    const now = after.get(place);
    if (!now) return was.isNamed || was.types.size + was.facts.size + was.texts.length > 0 ? [`${place} is gone`] : [];
    const [typesWere, typesAre] = [was, now].map(({ types }) => [...types].sort().join("|") || "anything");
    return [
      // Arguments are always an object, whatever the schema's top says.
      ...(typesWere === typesAre || place === "args" ? [] : [`${place} was ${typesWere} and is ${typesAre}`]),
      ...[...was.facts].filter((fact) => !now.facts.has(fact)).map((fact) => `${place} lost ${fact}`),
      ...[...was.keys].filter((key) => allows(was, key) && !allows(now, key)).map((key) => `${place} now bans ${key}`),
      ...was.texts.filter((text) => !now.texts.join("").includes(text)).map(() => `${place} lost its description`),
    ];
  });
}

/** A map from each place, such as `args.filter[].key`, to the types, facts and descriptions that apply to it. */
function flatten(root) {
  const places = new Map();
  const visit = (schema, place, refs, isNamed = false) => {
    if (!places.has(place))
      places.set(place, { isNamed, types: new Set(), facts: new Set(), texts: [], keys: new Set(), onlyKeys: [] });
    const { types, facts, texts, keys, onlyKeys } = places.get(place);
    if (schema === false) types.add("nothing");
    if (!isObject(schema)) return;

    const values = "const" in schema ? [schema.const] : schema.enum;
    for (const type of values?.map((value) => JSON.stringify(value)) ?? [schema.type ?? []].flat()) types.add(type);
    if (!values && !schema.type && schema.properties) types.add("object");
    if (schema.nullable === true) types.add("null");
    if (schema.description) texts.push(words(schema.description));
    for (const keyword of TELLING) {
      if (
        keyword in schema &&
        !isStorageBound(keyword, schema[keyword]) &&
        !Bun.deepEquals(schema[keyword], SILENT[keyword])
      )
        facts.add(`${keyword} ${JSON.stringify(schema[keyword])}`);
    }
    const [named, required] = [
      Object.keys(schema.properties ?? {}),
      Array.isArray(schema.required) ? schema.required : [],
    ];
    for (const name of [...named, ...required]) keys.add(name);
    for (const name of required) facts.add(`required ${name}`);
    const { additionalProperties: others } = schema;
    if (others === false) onlyKeys.push(named);
    if (others === false) facts.add("its ban on other keys");
    // An object that names its keys, and is silent on others, does not invite any.
    else if (others !== undefined || (place !== "args" && schema.type === "object" && !schema.properties))
      facts.add("its other keys");
    if (isObject(others)) visit(others, `${place}.*`, refs);

    for (const [name, inner] of Object.entries(schema.properties ?? {})) visit(inner, `${place}.${name}`, refs, true);
    const tuple = schema.prefixItems ?? (Array.isArray(schema.items) ? schema.items : []);
    for (const [at, inner] of tuple.entries()) visit(inner, `${place}[${at}]`, refs);
    if (tuple.length === 0 && [schema.type].flat().includes("array")) visit(schema.items, `${place}[]`, refs);
    for (const inner of [schema.anyOf, schema.oneOf, schema.allOf].flatMap((list) => list ?? []))
      visit(inner, place, refs);

    if (typeof schema.$ref !== "string") return;
    const target = resolve(root, schema.$ref);
    if (target === undefined) facts.add(`$ref ${schema.$ref}`);
    // Three rounds of a recursive schema tell it from a copy that was unrolled and cut off.
    else if (refs.filter((ref) => ref === schema.$ref).length < 3) visit(target, place, [...refs, schema.$ref]);
  };
  visit(root, "args", []);
  return places;
}

export function resolve(root, ref) {
  const [start, ...steps] = ref.split("/");
  return start === "#" ? steps.reduce((node, step) => node?.[step], root) : undefined;
}

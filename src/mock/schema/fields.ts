import * as z from "zod";
import { isNumber } from "../../system/exact-number.ts";
import { isObject, type JsonObject, own } from "../../system/json.ts";
import { didYouMean } from "../../system/suggest.ts";
import { series } from "../../system/words.ts";
import type { ReadAttachment } from "../loading/attachments.ts";

export type ListName = "tools" | "prompts" | "resources";

/** What a field's check needs to know about the rest of the config, so that one pass finds every issue. */
export interface ConfigScope {
  readAttachment: ReadAttachment;
  /** The names, or URIs, that the config declares. */
  declared(list: ListName): ReadonlySet<string>;
}

type Optionals<Makers extends Record<string, () => z.ZodType>> = {
  [Key in keyof Makers]: z.ZodOptional<ReturnType<Makers[Key]>>;
};

const UNCHANGED = z.transform((value) => value);

/**
 * The optional fields of an object. Each builds its schema when it first meets a value, because most configs use few
 * keys and building all of them would add a tenth to start-up. Without the pipe, `z.optional` would build it at once.
 */
export function optionals<Makers extends Record<string, () => z.ZodType>>(makers: Makers): Optionals<Makers> {
  const fields = Object.entries(makers).map(([key, make]) => [key, z.optional(z.pipe(UNCHANGED, z.lazy(make)))]);
  return Object.fromEntries(fields);
}

/** Makes a value on first use. */
export function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** Schemas that also take a string, or unknown keys, by preprocessing, which the JSON Schema generator cannot see. */
export const TAKES_TEXT = new WeakSet<object>();
export const TAKES_ANY_KEY = new WeakSet<object>();

/** Any object. It is returned unchanged, because zod's own object types drop a key named `__proto__`. */
export function anyObject<T extends JsonObject = JsonObject>() {
  return z
    .custom<T>()
    .check(({ value, issues }) => {
      if (!isObject(value)) issues.push({ code: "invalid_type", expected: "object", input: value });
    })
    .meta({ type: "object" });
}

export const text = () => z.string();
export const flag = () => z.boolean();
export const milliseconds = () => z.number().min(0);

/** An object without its null fields, and with each synonym renamed to its proper key unless that key is there too. */
export function tidy(value: unknown, synonyms: Record<string, string> = {}): unknown {
  if (!isObject(value)) return value;
  if (Object.keys(value).every((key) => value[key] !== null && !Object.hasOwn(synonyms, key))) return value;
  const fields = new Map<string, unknown>();
  for (const [key, field] of Object.entries(value)) {
    if (field === null) continue;
    const proper = Object.hasOwn(synonyms, key) ? synonyms[key] : undefined;
    fields.set(proper && (own(value, proper) ?? fields.get(proper)) === undefined ? proper : key, field);
  }
  return Object.fromEntries(fields);
}

/** Runs `prepare` on the input first, and keeps the schema's input type. */
export function prepared<Schema extends z.ZodType>(schema: Schema, prepare: (value: unknown) => unknown = tidy) {
  return z.preprocess((value: z.input<Schema>) => prepare(value), schema);
}

/** A list whose one item may stand without the brackets. */
export function oneOrMany<Item extends z.ZodType>(item: Item) {
  return prepared(z.array(item), (value) => (Array.isArray(value) ? value : [value]));
}

/** An object that may be written as a string alone, which is then its `key`. */
export function orText<Schema extends z.ZodType>(key: string, schema: Schema, synonyms?: Record<string, string>) {
  return withText(schema, (text) => ({ [key]: text }), synonyms);
}

/** An object that may be written as a string alone, which `expand` turns into the object. */
export function withText<Schema extends z.ZodType>(
  schema: Schema,
  expand: (text: unknown) => JsonObject,
  synonyms?: Record<string, string>,
) {
  const either = z.preprocess(
    (value: z.input<Schema> | string) =>
      typeof value === "object" && !isNumber(value) ? tidy(value, synonyms) : expand(value),
    schema,
  );
  TAKES_TEXT.add(either);
  return either;
}

/** Checks which keys are given together. It runs even when their values have issues. */
export function keysCheck(findIssue: (has: (key: string) => boolean, value: JsonObject) => string | undefined) {
  return z.superRefine<object>(
    (value, context) => {
      const message = isObject(value) ? findIssue((key) => value[key] !== undefined, value) : undefined;
      if (message) context.addIssue({ code: "custom", message });
    },
    { when: ({ value }) => isObject(value) },
  );
}

/** Allows only one of these choices. A choice that is a list names keys that may be given together. */
export function atMostOne(...choices: (string | string[])[]) {
  const groups = choices.map((choice) => [choice].flat());
  return keysCheck((has) => {
    const given = groups.map((keys) => keys.find(has)).filter((key) => key !== undefined);
    return given.length > 1 ? `has ${series(given, "and")}, which exclude each other. Keep one.` : undefined;
  });
}

export function atLeastOne(...keys: string[]) {
  return keysCheck((has) => (keys.some(has) ? undefined : `needs ${series(keys, "or")}.`));
}

/** The name of something that the config declares elsewhere. */
export function declaredName(scope: ConfigScope, list: ListName, isExempt?: (name: string) => boolean) {
  return z.string().check(({ value, issues }) => {
    if (scope.declared(list).has(value) || isExempt?.(value)) return;
    const message = `names ${JSON.stringify(value)}, which is not under ${list}.${hint(value, scope.declared(list))}`;
    issues.push({ code: "custom", message, input: value });
  });
}

/** A declared name, or an entry defined in place. The output is its name; `withInlineEntries` declares the entry. */
export function nameOrEntry(scope: ConfigScope, list: ListName) {
  const entry = anyObject().transform((written) => {
    const { name, uri, uriTemplate } = isObject(written.definition) ? { ...written.definition, ...written } : written;
    return String(list === "resources" ? (uri ?? uriTemplate) : name);
  });
  return z.union([declaredName(scope, list), entry]);
}

/** A did-you-mean, unless there are so many names that a file full of mistakes would take long to refuse. */
export function hint(typed: string, names: ReadonlySet<string>): string {
  return names.size > 2000 ? "" : didYouMean(typed, names);
}

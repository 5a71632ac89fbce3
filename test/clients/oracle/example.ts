import { resolve } from "./judge.ts";

const FORMATS = {
  "date-time": "2026-01-02T03:04:05Z",
  date: "2026-01-02",
  uri: "https://example.invalid/",
  email: "a@example.invalid",
  ipv4: "127.0.0.1",
  uuid: "123e4567-e89b-42d3-a456-426614174000",
};
const TEXTS = ["abc", "2026-01-02", "1", "ABC", "AS1", "#123456", "a/b", "2026-01", "0".repeat(40)];

/** A small value that a schema accepts, since some clients check arguments before they call. */
export function example(schema, root = schema) {
  if (typeof schema !== "object" || schema === null) return "abc";
  const { $ref, anyOf, oneOf, allOf = [], ...own } = schema;
  const parts = [$ref && resolve(root, $ref), (anyOf ?? oneOf)?.[0], ...allOf].filter(Boolean);
  if (parts.length > 0) return example(parts.reduce(merged, own), root);
  if ("const" in own) return own.const;
  if (own.enum) return own.enum[0];
  const type = [own.type ?? (own.properties ? "object" : "string")].flat()[0];
  if (type === "object") {
    return Object.fromEntries((own.required ?? []).map((name) => [name, example(own.properties?.[name], root)]));
  }
  if (type === "array") {
    const tuple = own.prefixItems ?? (Array.isArray(own.items) ? own.items : Array(own.minItems ?? 0).fill(own.items));
    return tuple.map((item) => example(item, root));
  }
  if (type === "number" || type === "integer") {
    return (
      own.minimum ?? (own.exclusiveMaximum === undefined ? (own.exclusiveMinimum ?? 0) + 1 : own.exclusiveMaximum / 2)
    );
  }
  if (type !== "string") return type === "null" ? null : true;
  if (own.pattern) return TEXTS.find((text) => new RegExp(own.pattern).test(text)) ?? "abc";
  return FORMATS[own.format] ?? "abc".padEnd(own.minLength ?? 0, "c").slice(0, own.maxLength);
}

function merged(a, b) {
  const both = { ...a, ...b, required: [...(a.required ?? []), ...(b.required ?? [])] };
  return a.properties ? { ...both, properties: { ...a.properties, ...b.properties } } : both;
}

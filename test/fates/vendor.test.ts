import { expect, test } from "bun:test";
import { applyVendorRules } from "../../src/fates/vendor.ts";

const object = (properties = {}, rest = {}) => ({ type: "object", properties, ...rest });

function treated(name, inputSchema = object(), shown = {}) {
  const tool = { server: { key: "s" }, name, definition: { name, inputSchema }, page: 0 };
  return { tool, shown: { name, description: "", schema: inputSchema, via: "prompt", ...shown }, differences: [] };
}

const found = (...args) =>
  applyVendorRules(...args).map(({ differences }) => differences.map(({ change, path }) => `${change} ${path}`).join());

test("only the tool at fault is marked, with the vendor's text, a source and a fix", () => {
  const [good, bad] = applyVendorRules("chat", [treated("good"), treated("bad", object({ a: { type: "array" } }))], 0);
  expect(good.differences).toEqual([]);
  expect(bad.differences).toEqual([
    {
      change: "refused",
      rule: "api-array-items",
      path: "/inputSchema/properties/a",
      message: `properties.a is an array with no items, so OpenAI refuses the whole request, every time: "Invalid schema for function 'NAME': In context=('properties', 'a'), array schema missing items."`,
      fix: expect.stringContaining('"items"'),
      basis: expect.stringContaining("https://"),
    },
  ]);
});

test("a searched tool is refused only once it is looked up, and one in code mode never", () => {
  const tools = ["search", "code"].map((via) => treated(via, object({}, { anyOf: [{}] }), { via }));
  expect(found("responses", tools, 0)).toEqual(["at_risk /inputSchema/anyOf", ""]);
  expect(applyVendorRules("responses", tools, 0)[0].differences[0].message).toContain(
    "is likely to refuse the whole request, once the tool is looked up",
  );
});

test("a limit marks the tools past it, counting the client's own and no dropped one", () => {
  const tools = [{ ...treated("lost"), shown: undefined }, treated("a"), treated("b"), treated("c")];
  expect(found("chat", tools, 126)).toEqual(["", "", "", "refused "]);
});

test("names are judged as the client sends them", () => {
  const tools = [treated("a.b", object(), { name: "a_b" }), treated("a_b")];
  expect(found("anthropic", tools, 0)).toEqual(["", "refused /name"]);
});

test("a path leads into the definition as sent, through what the client inlined or as far as it exists", () => {
  const list = { type: "array" };
  const sent = object(
    { "a/b": { $ref: "#/$defs/A" }, c: { $ref: "#/$defs/L" } },
    { $defs: { A: object({ list }), L: list } },
  );
  const looped = object({ a: { $ref: "#/properties/a" } });
  const tools = [
    treated("inlined", sent, { schema: object({ "a/b": object({ list }), c: { ...list } }) }),
    treated("looped", looped, { schema: object({ a: object({ list }) }) }),
    treated("escaped", object({ "a/~b": list })),
  ];
  expect(found("chat", tools, 0)).toEqual([
    "refused /inputSchema/$defs/L,refused /inputSchema/$defs/A/properties/list",
    "refused /inputSchema/properties/a",
    "refused /inputSchema/properties/a~1~0b",
  ]);
});

import { expect, test } from "bun:test";
import { deadWeight, repeatedAcrossTools } from "../../src/lint/dead-weight.ts";
import { object, text } from "../toolset/repair/examples.ts";

const ref = (name) => ({ $ref: `#/$defs/${name}` });
const size = (value) => Buffer.byteLength(JSON.stringify(value));
const large = object({ street: { description: "é".repeat(500) } });

test("definitions that only each other refer to are unused, and their bytes are what removing them saves", () => {
  const used = { "a/b c": { items: ref("B") }, B: text };
  const schema = ($defs) => object({ n: ref("a~1b%20c") }, { $defs });
  const whole = schema({ ...used, C: { items: ref("D") }, D: { items: ref("C"), title: "é" } });
  const [finding, ...others] = deadWeight({ inputSchema: whole });
  expect(finding).toMatchObject({
    rule: "unused-defs",
    path: "/inputSchema/$defs",
    bytes: size(whole) - size(schema(used)),
  });
  expect(finding.message).toContain("C or D");
  expect(others).toEqual([]);
});

test("a definition is in use when a $ref points inside it, or may find it by another name", () => {
  expect(deadWeight({ inputSchema: object({ n: ref("A/items") }, { $defs: { A: { items: text } } }) })).toEqual([]);
  expect(deadWeight({ inputSchema: object({ n: { $ref: "#a" } }, { $defs: { A: { $anchor: "a" } } }) })).toEqual([]);
});

test("a large repeat is named once, and a small one is not", () => {
  expect(deadWeight({ inputSchema: object({ a: large, b: large, c: large, d: text, e: text }) })).toMatchObject([
    { rule: "repeated-schema", path: "/inputSchema/properties/b", bytes: 2 * size(large) },
  ]);
  expect(
    deadWeight({ outputSchema: object({ a: ref("A"), b: ref("B") }, { $defs: { A: large, B: large } }) }),
  ).toMatchObject([{ rule: "repeated-defs", path: "/outputSchema/$defs/B", bytes: size(large) }]);
});

test("across tools, only the copies in use count as repeats", () => {
  const tool = (n) => ({ inputSchema: object({ n }, { $defs: { A: large } }) });
  expect(repeatedAcrossTools([tool(text), tool(ref("A")), {}, tool(ref("A"))])).toMatchObject([
    { at: 1, rule: "defs-in-many-tools", path: "/inputSchema/$defs/A", bytes: size(large) },
  ]);
});

test("a schema that is malformed or 10,000 levels deep has none", () => {
  let deep = {};
  for (let level = 0; level < 10_000; level++) deep = { items: deep };
  for (const inputSchema of [null, 3, { $defs: 3, $ref: 3, properties: [] }, { $ref: "#/%" }, deep]) {
    expect(deadWeight({ inputSchema })).toEqual([]);
  }
});

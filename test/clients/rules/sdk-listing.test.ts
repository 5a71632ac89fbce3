import { expect, test } from "bun:test";
import { ListToolsResultSchema, ToolSchema } from "@modelcontextprotocol/sdk/types.js";
import { listingFlaws, pageFlaws } from "../../../src/clients/rules/sdk-listing.ts";
import type { JsonObject } from "../../../src/system/json.ts";

const schema = { type: "object", properties: { n: { type: "number" } }, required: ["n"] };
const full = {
  name: "a",
  title: "A",
  description: "Does a.",
  inputSchema: schema,
  outputSchema: schema,
  annotations: { title: "A", readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: true },
  icons: [{ src: "a.png", mimeType: "image/png", sizes: ["48x48"], theme: "dark" }],
  execution: { taskSupport: "optional" },
  _meta: { any: 1 },
};
const ODD = [undefined, null, true, false, 0, "", "object", [], ["object"], [1], {}];

/** The value with each of its parts in turn replaced by each odd value. */
function variants(value: unknown): unknown[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) =>
    [...ODD, ...variants(inner)].map((odd) => Object.assign(structuredClone(value), { [key]: odd })),
  );
}

test("a definition has flaws exactly when the SDK refuses it", () => {
  const sent: JsonObject[] = JSON.parse(JSON.stringify([full, ...variants(full)]));
  expect(sent.length).toBeGreaterThan(300);
  expect(sent.filter((tool) => ToolSchema.safeParse(tool).success !== (listingFlaws(tool).length === 0))).toEqual([]);
});

test("a page has flaws exactly when the SDK refuses it", () => {
  const pages: JsonObject[] = JSON.parse(JSON.stringify(variants({ tools: [], nextCursor: "2", _meta: {} })));
  const isAccepted = (page: JsonObject) =>
    ListToolsResultSchema.safeParse({ ...page, tools: Array.isArray(page.tools) ? [] : page.tools }).success;
  expect(pages.filter((page) => isAccepted(page) !== (pageFlaws(page).length === 0))).toEqual([]);
});

test("a flaw names its place and its fix", () => {
  const definition = { name: "a", inputSchema: { properties: { "a/b": true } }, annotations: { readOnlyHint: null } };
  expect(listingFlaws(definition).map(({ rule, path, message, fix }) => [rule, path, message, fix])).toEqual([
    ["root-type", "/inputSchema/type", "inputSchema.type is missing", 'Add "type": "object" to inputSchema.'],
    [
      "boolean-schema",
      "/inputSchema/properties/a~1b",
      "properties.a/b is the boolean schema true",
      "Write {} instead of true.",
    ],
    [
      "null-field",
      "/annotations/readOnlyHint",
      "annotations.readOnlyHint is null",
      "Leave the field out instead of sending null.",
    ],
  ]);
});

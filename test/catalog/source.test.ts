import { describe, expect, test } from "bun:test";
import { cannedResult, catalogSource, catalogTools } from "../../src/catalog/source.ts";
import { LIMITS } from "../../src/system/limits.ts";
import { InvalidArgumentsError, UnknownToolError } from "../../src/toolset/errors.ts";
import { estimatedTokens, footprintOf } from "../../src/toolset/footprint.ts";

const SAMPLES = { string: "text", integer: 1, number: 1.5, boolean: true, object: {} };
const sampleOf = (schema) => schema.enum?.[0] ?? (schema.items ? [sampleOf(schema.items)] : SAMPLES[schema.type]);

function signatureOf({ definition: { name, inputSchema } }) {
  const parameters = Object.entries(inputSchema.properties).map(([key, schema]) => {
    const type = schema.enum?.join("|") ?? (schema.items ? `${schema.items.type}[]` : schema.type);
    const fallback = "default" in schema ? ` = ${JSON.stringify(schema.default)}` : "";
    return `${key}${inputSchema.required?.includes(key) ? "" : "?"}: ${type}${fallback}`;
  });
  return `${name}(${parameters.join(", ")})`;
}

describe("the built-in tools", () => {
  const tools = catalogTools();

  test("keep their names, parameters and order", () => {
    expect(tools).toHaveLength(108);
    expect(tools.map(signatureOf).join("\n")).toMatchSnapshot();
  });

  test("come to between 8,500 and 10,000 estimated tokens", () => {
    const tokens = estimatedTokens(footprintOf(tools.map((tool) => tool.definition)));
    expect(tokens).toBeGreaterThanOrEqual(8500);
    expect(tokens).toBeLessThanOrEqual(10_000);
  });

  test("keep their search tags off the wire", () => {
    for (const { definition, tags } of tools) {
      expect(Object.keys(definition)).toEqual(["name", "description", "inputSchema"]);
      expect(tags.length).toBeGreaterThan(0);
    }
  });
});

describe("a catalog of any size", () => {
  test.each([0, 1, 107, 108, 109, 1000])("has exactly %d tools, and begins every larger catalog", (size) => {
    expect(catalogSource(size).size()).toBe(size);
    expect(catalogTools(size)).toEqual(catalogTools(1200).slice(0, size));
  });

  test("has distinct descriptions and short, portable, distinct names up to the limit", () => {
    const tools = catalogTools(LIMITS.tools);
    expect(new Set(tools.map((tool) => tool.definition.name)).size).toBe(LIMITS.tools);
    expect(new Set(tools.map((tool) => tool.definition.description)).size).toBe(LIMITS.tools);
    const unfit = tools.filter(
      ({ definition: { name }, target, shortName }) =>
        name !== `${target}_${shortName}` || !/^[a-z]+(_[a-z]+)+$/.test(name) || name.length > 42,
    );
    expect(unfit).toEqual([]);
  });

  test("accepts arguments that fit each tool's schema", async () => {
    const toolset = catalogSource(40_000).open();
    for (const { definition } of toolset.list().filter((_, at) => at < 108 || at % 97 === 0)) {
      const entries = Object.entries(definition.inputSchema.properties);
      const args = Object.fromEntries(entries.map(([key, schema]) => [key, sampleOf(schema)]));
      expect((await toolset.call(definition.name, args, {})).structuredContent.arguments).toEqual(args);
    }
  });
});

describe("a call", () => {
  const toolset = catalogSource(108).open();

  test("is answered with the same JSON as structured content and as text", async () => {
    const { content, structuredContent } = await toolset.call("orders_get_order", { order_id: "A-1" }, {});
    expect(structuredContent).toEqual({
      ok: true,
      tool: "orders_get_order",
      domain: "orders",
      arguments: { order_id: "A-1" },
      result: { id: expect.stringMatching(/^orders_[0-9a-f]{8}$/), status: "ok" },
      note: expect.stringContaining("fake"),
    });
    expect(content).toEqual([{ type: "text", text: JSON.stringify(structuredContent) }]);
  });

  test("gets an id that depends only on the tool and its arguments", () => {
    const idOf = (at, args) => cannedResult(catalogTools()[at], args).structuredContent.result.id;
    expect(idOf(1, { order_id: "1" })).toBe(idOf(1, { order_id: "1" }));
    expect(idOf(1, { order_id: "1" })).not.toBe(idOf(1, { order_id: "2" }));
    expect(idOf(1, { order_id: "1" })).not.toBe(idOf(4, { order_id: "1" }));
  });

  test("is refused when it breaks the schema", async () => {
    await expect(toolset.call("orders_get_order", {}, {})).rejects.toBeInstanceOf(InvalidArgumentsError);
  });

  test("cannot reach a tool that a smaller catalog leaves out", async () => {
    const call = catalogSource(1).open().call("orders_get_order", { order_id: "1" }, {});
    await expect(call).rejects.toBeInstanceOf(UnknownToolError);
  });
});

/** The names, declarations and losses expected here are those of real Codex 0.177.3. */
import { describe, expect, test } from "bun:test";
import { codexRules } from "../../../src/clients/rules/codex/rules.ts";
import { ExactNumber } from "../../../src/system/exact-number.ts";
import type { JsonObject } from "../../../src/system/json.ts";
import type { ListedServer } from "../../../src/toolset/listed-server.ts";
import { nested, outcomes, pagedServer, plainServer, plainTool, taking } from "./plain-servers.ts";

const fates = (...servers: ListedServer[]) => outcomes(codexRules, ...servers);
const treated = (tool: JsonObject) => codexRules.treat([plainServer("s", [tool])])[0];
const argsOf = (tool: JsonObject) => /\(args: (.*)\): Promise</s.exec(treated(tool)?.shown?.description ?? "")?.[1];
const named = (key: string, ...names: string[]) =>
  plainServer(
    key,
    names.map((name) => plainTool(name)),
  );

describe("names", () => {
  test("punctuation is levelled, and names that then collide get a hash", () => {
    expect(fates(named("my-srv", "a.b", "a_b", "with space", "$d", "é😀"))).toEqual([
      "mcp__my_srv__a_b_d1f11e2f1cd3",
      "mcp__my_srv__a_b_7f85788f1292",
      "mcp__my_srv__with_space",
      "mcp__my_srv_d",
      "mcp__my_srv__",
    ]);
    expect(fates(named("a-b", "x"), named("a_b", "x"))).toEqual([
      "mcp__a_b_e0598e406614__x",
      "mcp__a_b_909e3df97957__x",
    ]);
    expect(fates(named("n", "ab"), named("na", "b"))).toEqual(["mcp__n__ab", "mcp__na__b_643bad5bc9bb"]);
  });

  test("a name over 128 characters is cut, and gets a hash", () => {
    expect(fates(named("my-srv", "y".repeat(115), "z".repeat(116)), named("k".repeat(125), "t"))).toEqual([
      `mcp__my_srv__${"y".repeat(115)}`,
      `mcp__my_srv__${"z".repeat(102)}_e52cbb488c08`,
      `mcp__${"k".repeat(108)}_bb51ee7a87d4`,
    ]);
  });

  test("a repeated name, or one that another tool has once its parts are joined, loses the tool", () => {
    expect(fates(named("s", "dup", "dup", "v", "__v"))).toEqual([
      "mcp__s__dup",
      "name-collision at /name",
      "name-collision at /name",
      "mcp__s__v",
    ]);
  });

  test("a tool for apps is hidden, yet counts in a collision", () => {
    const hidden = plainTool("h.h", { _meta: { ui: { visibility: ["app"] } } });
    expect(fates(plainServer("my-srv", [hidden, plainTool("h_h")]))).toEqual(["", "mcp__my_srv__h_h_f7d451d297e3"]);
  });
});

describe("declarations", () => {
  test("the description is followed by the server's instructions and the declaration", () => {
    const outputSchema = { type: "object", properties: { z: { const: { b: 1, a: 2 } }, a: { type: "array" } } };
    const server = plainServer("e", [plainTool("out", { outputSchema })], { instructions: "  Be kind.\n" });
    expect(codexRules.treat([server])[0]?.shown).toEqual({
      name: "mcp__e__out",
      description:
        'd\n\nBe kind.\n\nexec tool declaration:\n```ts\ndeclare const tools: { mcp__e__out(args: { [key: string]: unknown; }): Promise<CallToolResult<{ a?: unknown[]; z?: {"b":1,"a":2}; }>>; };\n```',
      via: "code",
    });
  });

  test.each<[unknown, string]>([
    [true, "string"],
    [{ description: "No type." }, "unknown"],
    [{ anyOf: [{ type: "string", pattern: "^20", description: "A date." }, { type: "null" }] }, "string | null"],
    [{ type: "array", prefixItems: [{ type: "number" }] }, "Array<string>"],
    [{ minimum: 1 }, "number"],
    [{ enum: [new ExactNumber("12345678901234567890"), "a"] }, '12345678901234567890 | "a"'],
    [{ allOf: [{ type: ["string", "null"] }, { const: "a" }] }, '(string | null) & "a"'],
    [{ $ref: "https://example.com/a.json" }, "unknown"],
    [{ $ref: "#" }, "{ p?: { p?: unknown; }; }"],
  ])("%j is declared as %s", (schema, type) => {
    expect(argsOf(taking(schema))).toBe(`{ p?: ${type}; }`);
  });

  test("properties are sorted, and their descriptions become comments", () => {
    const properties = { b: { type: "integer", description: " one\r\n\n two " }, "a-b": { $ref: "#/$defs/a" } };
    const inputSchema = { type: "object", properties, required: ["b"], $defs: { a: { type: "boolean" } } };
    expect(argsOf(plainTool("t", { inputSchema }))).toBe('{\n  "a-b"?: boolean;\n  // one\n  // two\n  b: number;\n}');
  });

  test("a schema over 5,000 bytes loses its descriptions, and then its definitions", () => {
    const described = (length: number) => taking({ type: "string", description: "x".repeat(length) });
    expect(argsOf(described(4_929))).toContain("// xxx");
    expect(argsOf(described(4_930))).toBe("{ p?: string; }");
    expect(treated(described(4_930))?.differences).toMatchObject([{ change: "rewritten", rule: "schema-shrunk" }]);
    expect(argsOf(taking({ $ref: "#/$defs/a" }, { $defs: { a: { enum: ["x".repeat(6_000)] } } }))).toBe(
      "{ p?: unknown; }",
    );
  });

  test("a type over 16,000 bytes is given up", () => {
    expect(argsOf(taking({ enum: Array.from({ length: 2_000 }, (_, at) => `value${at}`) }))).toBe("unknown");
  });

  test("a chain of references that is deep or fans out ends", () => {
    const wide = { anyOf: Array.from({ length: 50 }, () => ({ $ref: "#" })) };
    const chain = Array.from({ length: 40 }, (_, at) => [at, nested(115, { $ref: `#/$defs/${at + 1}` })]);
    for (const outputSchema of [wide, { $ref: "#/$defs/0", $defs: Object.fromEntries(chain) }]) {
      expect(treated(plainTool("t", { outputSchema }))?.shown?.description).toContain("Promise<CallToolResult");
    }
  });
});

describe("losses", () => {
  test.each<[JsonObject, string]>([
    [{ type: "array", items: [{ type: "string" }] }, "tuple-items at /inputSchema/properties/p/items"],
    [{ type: "string", required: true }, "invalid-keyword at /inputSchema/properties/p/required"],
    [{ type: "string", encrypted: true }, "encrypted-parameter at /inputSchema/properties/p/encrypted"],
    [{ additionalProperties: { maximum: 1e20 } }, "wide-integer at /inputSchema/properties/p/additionalProperties"],
  ])("%j loses only its own tool", (schema, loss) => {
    expect(fates(plainServer("s", [plainTool("ok"), taking(schema)]))).toEqual(["mcp__s__ok", loss]);
  });

  test("a flaw in a definition that nothing uses does no harm", () => {
    expect(argsOf(taking({ type: "string" }, { $defs: { a: { type: "string", description: 1 } } }))).toBe(
      "{ p?: string; }",
    );
  });

  test.each<[string, JsonObject]>([
    ["missing-field at /inputSchema", { inputSchema: undefined }],
    ["null-field at /inputSchema", { inputSchema: null }],
    ["wrong-type at /annotations/readOnlyHint", { annotations: { readOnlyHint: "yes" } }],
    ["wrong-type at /icons/0/sizes", { icons: [{ src: "x", sizes: "48x48" }] }],
    ["lone-surrogate at /description", { description: "a\ud800" }],
    ["too-deep at /inputSchema", { inputSchema: nested(123) }],
    ["too-deep at /outputSchema", { outputSchema: nested(10_000) }],
  ])("%s loses the server, and no other", (loss, fields) => {
    const server = plainServer("s", [plainTool("ok"), plainTool("bad", fields)]);
    expect(fates(server, named("other", "t"))).toEqual(["listing-refused by bad", loss, "mcp__other__t"]);
  });

  test("what only the TypeScript SDK refuses is accepted", () => {
    const tools = [
      plainTool("nulls", { description: null, annotations: null, outputSchema: null, _meta: null }),
      plainTool("root", { inputSchema: {}, outputSchema: { type: "array" } }),
      plainTool("task", { execution: { taskSupport: "x" } }),
      plainTool("deep", { inputSchema: nested(122) }),
    ];
    const server = pagedServer("s", [{ tools, nextCursor: null }], { capabilities: {} });
    expect(fates(server)).toEqual(["mcp__s__nulls", "mcp__s__root", "mcp__s__task", "mcp__s__deep"]);
  });

  test("a server may have 100 pages and 2,048 tools", () => {
    const pages = (length: number) =>
      Array.from({ length }, (_, at) => ({
        tools: [plainTool(`t${at}`)],
        ...(at < length - 1 && { nextCursor: `${at}` }),
      }));
    const onOnePage = (length: number) => [{ tools: pages(length).flatMap(({ tools }) => tools) }];
    const listings = [pages(100), pages(101), onOnePage(2_048), onOnePage(2_049)];
    expect(listings.map((listing) => fates(pagedServer("s", listing))[0])).toEqual([
      "mcp__s__t0",
      "page-cap",
      "mcp__s__t0",
      "tool-cap",
    ]);
  });

  test("a bad key, opening or page loses the server", () => {
    const tools = [plainTool("t")];
    const repeating = [tools, []].map((some) => ({ tools: some, nextCursor: "1" }));
    expect(
      fates(
        named("a b", "t"),
        plainServer("a", tools, { serverInfo: { name: "x" } }),
        pagedServer("b", [{ tools, cacheScope: "x" }]),
        pagedServer("c", repeating),
      ),
    ).toEqual(["server-key", "wrong-type", "wrong-type", "repeated-cursor"]);
  });

  test("a page over 8 MiB is refused only in 2026-07-28", () => {
    const old = plainServer("old", [plainTool("t", { title: "x".repeat(8_400_000) })]);
    const opening = { capabilities: { tools: {} }, ttlMs: 0, cacheScope: "private" };
    const modern = { protocol: "2026-07-28", opening, pages: old.handshake?.pages ?? [] };
    expect(fates(old, { key: "new", modern })).toEqual(["mcp__old__t", "page-size"]);
  });
});

import { describe, expect, test } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { isSpecType } from "@modelcontextprotocol/server";
import * as fc from "fast-check";
import { configJsonSchema, SCHEMA_FILE } from "../../scripts/config-schema.ts";
import { DEFAULT_CONFIG, loadConfig, parseConfig } from "../../src/mock/load.ts";
import { mockSource } from "../../src/mock/source.ts";
import { toolEntry } from "../../src/mock/tool-entry.ts";
import { UserError } from "../../src/system/user-error.ts";
import { InvalidArgumentsError, RpcError } from "../../src/toolset/errors.ts";
import { schemaIssues } from "../../src/toolset/validate.ts";
import { rig } from "../support/binary.ts";
import { awkwardName, FUZZ_TIMEOUT, fuzz, jsonObject, jsonValue } from "../support/fuzz.ts";
import { has } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

const SCHEMA = { type: "object", properties: { a: { type: "string", default: null } } };
const TOOL = { name: "t", description: "A tool", inputSchema: SCHEMA };
const definitionsOf = (config) => config.tools.map(({ listed }) => listed.definition);
const listed = (config) => definitionsOf(parseConfig(config));
const responding = (response) => ({ tools: [{ name: "t", response }] });

/** Uses every key of the format. */
const EVERYTHING = {
  configVersion: 1,
  name: "all",
  version: "2",
  instructions: "Be brief.",
  seed: 1,
  validate: true,
  unmatched: "default",
  tools: [
    {
      ...TOOL,
      target: "things",
      cases: [
        { when: { a: { $regex: "^x" } }, responses: ["one", { error: { code: 1, message: "{a}" } }], cycle: true },
      ],
      response: {
        text: "{a}",
        json: { a: "{a}" },
        content: ["x", { type: "image", data: "aGk=", mimeType: "image/png" }, { type: "resource_link", uri: "a://b" }],
        progress: [{ progress: 1, total: 2, message: "half" }],
        logs: ["x", { level: "error", data: { a: 1 } }],
        padTo: 100,
        addTools: ["later"],
        removePrompts: ["p"],
        updateResources: [{ uri: "a://b", text: "new" }],
      },
    },
    { name: "later", absent: true, ask: { who: { elicit: "Who?" } }, response: { result: { content: [] } } },
    { name: "made", outputSchema: SCHEMA },
  ],
  resources: [{ uri: "a://b", json: [1] }],
  resourceTemplates: [{ uriTemplate: "a://c/{id}", name: "c", text: "{id}", complete: { id: ["1"] } }],
  prompts: [{ name: "p", arguments: [{ name: "a" }], messages: ["{a}", { role: "assistant", content: "b" }] }],
  faults: [{ do: "delay", ms: 1, tool: "t", nth: [1, 2] }],
};

describe("a config as people save it", () => {
  test.each([
    [{ content: { type: "text", text: "a" } }, { content: ["a"] }],
    [
      { logs: "a", removeTools: "t" },
      { logs: ["a"], removeTools: ["t"] },
    ],
    [
      { content: [{ type: "text", text: "a", annotations: { priority: null } }] },
      { content: [{ type: "text", text: "a", annotations: {} }] },
    ],
    [{ progress: [10, 50] }, { progress: [{ progress: 10 }, { progress: 50 }] }],
  ])("may write %j for %j", (short, long) => {
    expect(parseConfig(responding(short))).toEqual(parseConfig(responding(long)));
  });

  test("may write * for any method or tool of a fault", () => {
    const faults = [
      { do: "drop", method: "*" },
      { do: "drop", tool: "*" },
    ];
    expect(parseConfig({ faults }).faults).toEqual([{ do: "drop" }, { do: "drop", method: "tools/call" }]);
  });

  test.each([
    ["a bare array", [TOOL]],
    ["a tools/list result", { tools: [TOOL], nextCursor: "x", _meta: {}, resultType: "complete", ttlMs: 0 }],
    ["a JSON-RPC reply", { jsonrpc: "2.0", id: 2, result: { tools: [TOOL] } }],
    ["an inlinePayload", { inlinePayload: [TOOL] }],
    ["a Lambda configuration", { lambdaArn: "arn", toolSchema: { inlinePayload: [TOOL] } }],
    ["nulls", { name: null, faults: null, tools: [{ ...TOOL, title: null, response: null, outputSchema: null }] }],
    ["input_schema", [{ name: "t", description: "A tool", input_schema: SCHEMA }]],
    ["parameters", [{ name: "t", description: "A tool", inputSchema: null, parameters: SCHEMA }]],
  ])("loads from %s", (_, config) => {
    expect(listed(config)).toEqual([TOOL]);
  });

  test.each([
    ["a.yaml", "name: a\nversion: 1.0 # first", "1.0"],
    ["a.json", '{"version":2.10}', "2.10"],
  ])("an unquoted version in %s stays as typed", async (name, text, version) => {
    expect((await loadConfig(scratchFile(name, text))).version).toBe(version);
  });

  test("a Lambda target's name is the config's name", () => {
    const targetConfiguration = { mcp: { lambda: { toolSchema: { inlinePayload: [TOOL] } } } };
    expect(parseConfig({ name: "billing", status: "READY", targetConfiguration }).name).toBe("billing");
  });

  test("gets the input schema that the protocol requires, and nothing else", () => {
    expect(
      listed([
        { name: "a", annotations: { title: null } },
        { name: "b", inputSchema: { required: ["x"] } },
      ]),
    ).toEqual([
      { name: "a", annotations: {}, inputSchema: { type: "object", properties: {} } },
      { name: "b", inputSchema: { type: "object", required: ["x"] } },
    ]);
  });

  test("keeps unknown keys, in the order written, and none of ours", () => {
    const text = '{"x-team":1,"inputSchema":{"type":"object"},"__proto__":{"a":1},"name":"t","tags":["b"]';
    expect(JSON.stringify(listed([JSON.parse(`${text},"target":"c","response":"d"}`)]))).toBe(`[${text}}]`);
  });

  test("merges over a built-in tool in its place, and leaves the built-in ones as they were", () => {
    const before = JSON.stringify(listed({ extends: "builtin" }));
    const tools = listed({ extends: "builtin", tools: [TOOL, { name: "orders_get_order", description: "Mine" }] });
    expect([tools.length, tools.at(-1)]).toEqual([109, TOOL]);
    expect(tools[1]).toMatchObject({
      name: "orders_get_order",
      description: "Mine",
      inputSchema: { required: ["order_id"] },
    });
    expect(JSON.stringify(listed({ extends: "builtin" }))).toBe(before);
  });

  test.each([
    [{ action: "Reply-Twice" }, { do: "duplicate" }],
    [{ do: "wrongId", nth: null }, { do: "wrong_id" }],
    [
      { do: "crash", exitCode: 3 },
      { do: "exit", code: 3 },
    ],
    [
      { do: "delay", delayMs: 5, chance: 0.5 },
      { do: "delay", ms: 5, probability: 0.5 },
    ],
    [
      { do: "rate_limit", retry_after: 2 },
      { do: "http_status", status: 429, retryAfter: 2 },
    ],
    [
      { do: "http_status", code: 503 },
      { do: "http_status", status: 503 },
    ],
  ])("the fault %j is %j", (written, fault) => {
    expect(parseConfig({ faults: [written] }).faults).toEqual([fault]);
  });
});

describe("a wrong config", () => {
  test("exits 2 with every fault, its place and its fix", async () => {
    const lines = [
      "tools:",
      "  - name: a",
      "    descripton: x",
      "    response: { txt: x, content: [{ type: image, file: gone.png }] }",
      "  - name: a",
      "falts: []",
    ];
    const cwd = scratch({ "bad.yaml": lines.join("\n") });
    const { code, stdout, stderr } = await rig(["--config", "bad.yaml"], { cwd });
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr.replaceAll(join(cwd, "/"), "").trimEnd().split("\n")).toEqual([
      'mcp-rig: bad.yaml:3:5: tools[0] has no key "descripton". Did you mean "description"?',
      'mcp-rig: bad.yaml:4:17: tools[0].response has no key "txt". Did you mean "text"?',
      'mcp-rig: bad.yaml:4:50: tools[0].response.content[0].file names "gone.png", which cannot be read: it does not exist.',
      'mcp-rig: bad.yaml:5:5: tools[1].name is a duplicate: tools[0] is "a" too. Rename or remove one.',
      'mcp-rig: bad.yaml:6:1: the config has no key "falts". Did you mean "faults"?',
    ]);
  });

  test("has its faults placed inside an envelope", async () => {
    const path = scratchFile("saved.json", '{"result": {"tools": [\n{"name": 5}]}}');
    await expect(loadConfig(path)).rejects.toThrow("saved.json:2:2: result.tools[0].name must be a string");
  });

  test.each([
    ["text", "the config must be an object"],
    [{ mcpServers: {} }, "Pass this file to --upstream"],
    [{ configVersion: 2 }, "needs a later mcp-rig"],
    [{ extends: "built-in" }, 'Did you mean "builtin"?'],
    [[{ description: "x" }], "[0].name is missing"],
    [[{ name: "t", respones: [] }], 'has no key "respones". Did you mean'],
    [[{ name: "t", inputSchema: { type: "string" } }], 'inputSchema.type must be "object"'],
    [[{ name: "t", inputSchema: { required: "a" } }], "inputSchema.required must be a list of names"],
    [[{ name: "t", response: "a", responses: ["b"] }], "has response and responses, which exclude each other"],
    [[{ name: "t", cases: [{ when: { a: { $gt: "1" } } }] }], "cases[0].when.a.$gt must be a number"],
    [
      [{ name: "t", ask: { a: { elicit: { requestedSchema: {} } } } }],
      "not a valid elicitation/create request. Look at message",
    ],
    [[{ name: "t", ask: { a: {} } }], "needs elicit, sample or roots"],
    [responding({ text: "a", error: "b" }), "has text and error"],
    [[{ name: "t", isError: true }], 'has no key "isError"'],
    [responding(42), "must be a string, not 42. Put it in quotes."],
    [responding({ updateResources: ["a://b"] }), 'names "a://b", which is not under resources'],
    [responding({ delayMs: -1 }), "delayMs must be at least 0"],
    [responding({ removeTools: ["u"] }), 'names "u", which is not under tools. Did you mean "t"?'],
    [responding({ addTools: [5] }), "addTools[0] must be a string or an object, not 5"],
    [responding({ addTools: [{}] }), "tools[0].response.addTools[0].name is missing"],
    [responding({ addTools: [{ name: "t" }] }), 'tools[0].response.addTools[0].name is a duplicate: tools[0] is "t"'],
    [
      [{ name: "t", responses: ["a", { addTools: { name: "u", response: { txt: "" } } }] }],
      '[0].responses[1].addTools.response has no key "txt"',
    ],
    [[{ name: "t", error: { code: 1 } }], 'has no key "error"'],
    [[{ name: "t", addTools: ["t"] }], 'has no key "addTools"'],
    [{ faults: [{ do: "drop", method: "tools/*" }] }, 'Give one whole name, or "*" for any'],
    [{ faults: [{ do: "drop", tool: '"a*"' }] }, "Cannot read the tool pattern"],
    [{ faults: [{ do: "drop", method: "resources/*" }] }, 'Give one whole name, or "*" for any'],
    [responding({ content: [{ type: "image", data: "aGk=" }] }), "needs a mimeType"],
    [responding({ content: [{ type: "audio", data: "not base64!", mimeType: "a/b" }] }), "must be base64"],
    [{ resources: [{ text: "x" }] }, "needs uri or uriTemplate"],
    [{ resources: [{ uriTemplate: "a://{b" }] }, "is not a URI template"],
    [{ resources: [{ uri: "a://b" }, { uri: "a://b" }] }, "resources[1].uri is a duplicate"],
    [{ faults: [{ do: "hnag" }] }, 'Did you mean "hang"?'],
    [{ faults: [{ do: "hang", ms: 5 }] }, "has ms, which hang does not use"],
    [{ faults: [{ do: "drop", method: "tool/call" }] }, 'Did you mean "tools/call"?'],
    [{ faults: [{ do: "drop", probability: 30 }] }, "probability must be at most 1"],
    [{ faults: [{ do: "drop", tool: "t", method: "tools/list" }] }, "its method must be tools/call"],
    [{ extends: "builtin", faults: [{ do: "drop", tool: "orders_get_ordr" }] }, 'Did you mean "orders_get_order"?'],
  ])("%j is refused", (config, message) => {
    expect(() => parseConfig(config)).toThrow(message);
  });

  test("has its faults told by their own place in a long list, until there are too many", () => {
    const toolsWith = (isWrong) =>
      Array.from({ length: 3500 }, (_, at) => ({ name: `t${at}`, response: isWrong(at) ? { txt: "" } : "fine" }));
    expect(listed(toolsWith(() => false)).map(({ name }) => name)).toEqual(
      toolsWith(() => false).map(({ name }) => name),
    );
    expect(() => parseConfig({ nmae: "", tools: toolsWith((at) => at === 1000 || at === 3499) })).toThrow(
      /^the config has no key "nmae".*\ntools\[1000\]\.response has no key.*\ntools\[3499\]\.response has no key.*$/,
    );
    expect(() => parseConfig(toolsWith(() => true))).toThrow("only its first 1,000 tools were checked");
  });

  test("cannot name a file outside its folder, or any file if it has no folder", () => {
    const root = scratch({ "private.txt": "x", "mock/sub/a.txt": "x" });
    const folder = join(root, "mock");
    if (has.symlinks) symlinkSync(join(root, "private.txt"), join(folder, "link.txt"));
    const naming = (file) => ({ resources: [{ uri: "a://b", file }] });
    for (const file of ["../private.txt", join(root, "private.txt"), ...(has.symlinks ? ["link.txt"] : [])]) {
      expect(() => parseConfig(naming(file), folder)).toThrow("outside the config's folder");
    }
    expect(() => parseConfig(naming("sub"), folder)).toThrow("not an ordinary file");
    expect(() => parseConfig(naming(join(folder, "sub/a.txt")))).toThrow("its content must be inline");
    expect(parseConfig(naming("sub\\a.txt"), folder).resources).toHaveLength(1);
  });

  test("with a million faults gets the first few", async () => {
    const path = scratchFile("a.json", [{ name: "t", cases: Array(1_000_000).fill(1) }]);
    await expect(loadConfig(path)).rejects.toThrow("[0].cases[0] must be an object, not 1.");
  });

  test("may hold 200,000 tools and no more", async () => {
    const tools = Array.from({ length: 200_001 }, (_, at) => ({ name: `t${at}` }));
    await expect(loadConfig(scratchFile("a.json", tools))).rejects.toThrow("over the limit of 200,000");
    expect((await loadConfig(scratchFile("a.json", tools.slice(1)))).tools.length).toBe(200_000);
  });
});

describe("a config built in code", () => {
  test("is copied, and may hold regular expressions", () => {
    const tool = { name: "t", title: undefined, cases: [{ when: { a: /^x/i, b: { $regex: /y/ } } }] };
    const config = parseConfig([tool]);
    tool.cases[0].when.c = 1;
    expect(config.tools[0].script.cases[0].when).toEqual({
      a: { $regex: "^x", $options: "i" },
      b: { $regex: "y", $options: "" },
    });
  });

  test("is refused if JSON could not hold it", () => {
    const loop = {};
    loop.loop = loop;
    expect(() => parseConfig(responding({ json: loop }))).toThrow("limit of 256 levels");
    expect(() => parseConfig(responding(() => "x"))).toThrow("tools[0].response is a function");
  });
});

describe("the JSON Schema", () => {
  const published = JSON.parse(readFileSync(SCHEMA_FILE, "utf8"));

  test("is what `bun run schema` writes", () => {
    expect(published).toEqual(configJsonSchema());
  });

  test("accepts what loads, and refuses a misspelt key", () => {
    for (const config of [DEFAULT_CONFIG, EVERYTHING]) expect(schemaIssues(published, config)).toEqual([]);
    for (const response of [{ txt: "a" }, { delayMs: "a" }, 5]) {
      expect(schemaIssues(published, responding(response))).not.toEqual([]);
    }
  });
});

describe("properties", () => {
  const key = fc.oneof(
    awkwardName,
    fc.constantFrom("target", "response", "respons", "definition", "parameters", "cases"),
  );
  const extras = fc.array(
    fc.tuple(
      key,
      jsonValue.filter((value) => value !== null),
    ),
    { maxLength: 3 },
  );

  test(
    "any definition, made an entry, is listed back equal",
    () =>
      fuzz(
        fc.property(fc.string({ minLength: 1 }), jsonObject, extras, (name, schema, more) => {
          const definition = { ...Object.fromEntries(more), name, inputSchema: { ...schema, type: "object" } };
          expect(JSON.stringify(listed([toolEntry(definition)]))).toBe(JSON.stringify([definition]));
        }),
      ),
    FUZZ_TIMEOUT,
  );

  const places = [];
  JSON.stringify(EVERYTHING, (name, value) => places.push(name) && value);
  const change = fc.tuple(
    fc.nat(places.length - 1),
    fc.option(fc.constantFrom(...places)),
    fc.option(jsonValue, { nil: undefined }),
  );
  const context = {
    signal: new AbortController().signal,
    progress: async () => {},
    log: async () => {},
    once: (_, compute) => compute(),
    ask: () => ({ who: { action: "decline" } }),
  };
  const orRefusal = (error) =>
    error instanceof RpcError || error instanceof InvalidArgumentsError ? undefined : Promise.reject(error);

  /** Sets a value, or with a new key sets it beside the old one or moves the old one there. */
  function damaged(changes) {
    const config = JSON.parse(JSON.stringify(EVERYTHING));
    const slots = [];
    JSON.stringify(config, function (name, value) {
      return slots.push([this, name]) && value;
    });
    for (const [at, newKey, value] of changes) {
      const [holder, name] = slots[at];
      if (newKey === "delayMs" || newKey === "padTo" || name === "padTo") continue;
      holder[newKey ?? name] = value === undefined ? holder[name] : value;
    }
    return config;
  }

  test(
    "a damaged config is refused with a reason, or else serves valid results",
    () =>
      fuzz(
        fc.asyncProperty(fc.array(change, { maxLength: 3 }), jsonObject, async (changes, args) => {
          let config = null;
          try {
            config = parseConfig(damaged(changes));
          } catch (error) {
            expect(error).toBeInstanceOf(UserError);
            expect(error.message).not.toMatch(/^$|is not valid\.|not undefined/);
            return;
          }
          const toolset = mockSource(config).open({ notify: async () => {} });
          for (const { name } of toolset.prompts?.list() ?? []) {
            const result = await toolset.prompts.get(name, {}, context).catch(orRefusal);
            if (result) expect(isSpecType.GetPromptResult(result)).toBe(true);
          }
          for (const uri of ["a://b", "a://c/1"]) await toolset.resources?.read(uri, context).catch(orRefusal);
          for (const { definition } of toolset.list()) {
            const result = await toolset.call(definition.name, args, context).catch(orRefusal);
            if (result) expect(result).toBeObject();
          }
        }),
        300,
      ),
    FUZZ_TIMEOUT,
  );
});

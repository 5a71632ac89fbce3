import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { parseConfig } from "../../src/client-config/config-text.ts";
import { revert } from "../../src/client-config/revert.ts";
import { configTarget } from "../../src/clients/known.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";
import { jsonConfig, tomlConfig } from "./arbitrary-configs.ts";

const ENTRY = { command: "C:\\Program Files\\mcp-rig.exe", args: ['a "b"', "é😀\x7f\n"], env: { "A B": "1" } };
const json = (text) => parseConfig(configTarget({ clientConfig: "/x/config.json" }), text);
const toml = (text) => parseConfig(configTarget({ clientConfig: "/x/config.toml" }), text);

const FORMATS = [
  { name: "JSON", parse: json, texts: jsonConfig, container: "mcpServers", read: (text) => Bun.JSONC.parse(text) },
  { name: "TOML", parse: toml, texts: tomlConfig, container: "mcp_servers", read: (text) => Bun.TOML.parse(text) },
];

describe.each(FORMATS)("in any $name config", ({ parse, texts, container, read }) => {
  const always = (name, check) =>
    test(name, () => fuzz(fc.property(texts, (text) => void check(parse(text)))), FUZZ_TIMEOUT);

  always("an added server is what another parser reads, and nothing that was there is deleted", (config) => {
    const { text } = config.with("fake-mcp-full", ENTRY);
    expect(read(text)[container]["fake-mcp-full"]).toEqual(ENTRY);
    let at = 0;
    for (const char of text.split("")) if (char === config.text[at]) at++;
    expect(at).toBe(config.text.length);
  });

  always(
    "adding servers beside others and removing them gives back the same bytes, with no record of the edit",
    (config) => {
      fc.pre(config.servers.size > 0);
      const added = config.with("one", ENTRY).with("two", ENTRY);
      expect(added.without(["one", "two"]).text).toBe(config.text);
      expect(added.without(["one"]).without(["two"]).text).toBe(config.text);
    },
  );

  always("any server can be replaced or removed, and copied back", (config) => {
    for (const name of config.servers.keys()) {
      expect(config.with(name, ENTRY).withCopy(name, config).servers).toEqual(config.servers);
      expect(config.without([name]).withCopy(name, config).servers).toEqual(config.servers);
    }
  });

  always("an undo brings back the servers that were set aside, and keeps one that was added meanwhile", (before) => {
    const after = before.without([...before.servers.keys()]).with("ours", ENTRY);
    const { config } = revert(before, after, after.with("theirs", { command: "new" }));
    expect(config.servers).toEqual(new Map([...before.servers, ["theirs", { command: "new" }]]));
  });
});

describe("an added server follows the file's layout", () => {
  const entry = { command: "x", args: ["y"] };
  test.each([
    [
      "",
      '{\n  "mcpServers": {\n    "n": {\n      "command": "x",\n      "args": [\n        "y"\n      ]\n    }\n  }\n}\n',
    ],
    ['{"a":1}', '{"a":1,"mcpServers":{"n":{"command":"x","args":["y"]}}}'],
    [
      '{\r\n\t"mcpServers": {\r\n\t\t"a": {} // mine\r\n\t}\r\n}',
      '{\r\n\t"mcpServers": {\r\n\t\t"a": {}, // mine\r\n\t\t"n": {\r\n\t\t\t"command": "x",\r\n\t\t\t"args": [\r\n\t\t\t\t"y"\r\n\t\t\t]\r\n\t\t}\r\n\t}\r\n}',
    ],
  ])("JSON %j", (before, after) => expect(json(before).with("n", entry).text).toBe(after));

  test.each([
    ['model = "m"\r\n', 'model = "m"\r\n\r\n[mcp_servers.n]\r\ncommand = "x"\r\nargs = ["y"]\r\n'],
    ["mcp_servers = { a = {} }", 'mcp_servers = { a = {}, n = { command = "x", args = ["y"] } }'],
  ])("TOML %j", (before, after) => expect(toml(before).with("n", entry).text).toBe(after));
});

test("a closing brace never moves up into a comment", () => {
  expect(json('{"mcpServers":{ // mine\n"a":{},\n"b":{}}}').without(["a", "b"]).text).toBe(
    '{"mcpServers":{ // mine\n}}',
  );
});

test("of two mcpServers keys, the one that clients read is edited", () => {
  const { text } = json('{"mcpServers":{"a":{}},"mcpServers":{"b":{}}}').with("n", {});
  expect(text).toBe('{"mcpServers":{"a":{}},"mcpServers":{"b":{},"n":{}}}');
});

test("an undo after an edit elsewhere puts servers back among their comments", () => {
  const text = (theme) =>
    `{\n  "mcpServers": {\n    // first\n    "a": { "command": "a" },\n    // second\n    "b": { "command": "b" }\n  },\n  "x": 1,\n  "theme": "${theme}"\n}\n`;
  const before = json(text("dark"));
  const after = before.without(["a", "b"]).with("ours", ENTRY);
  expect(revert(before, after, json(after.text.replace("dark", "light"))).config.text).toBe(text("light"));
});

test("an undo leaves a server that someone else put under a name that we had set aside, and says so", () => {
  const before = json('{"mcpServers":{"a":{"command":"old"}}}');
  const after = before.without(["a"]).with("ours", ENTRY);
  const { config, taken } = revert(before, after, after.with("a", { command: "new" }));
  expect(config.text).toBe('{"mcpServers":{"a":{"command":"new"}}}');
  expect(taken).toEqual(["a"]);
});

test.each([
  [json, '{\n  "a": 1\n  "b": 2\n}', "config.json:3:3: A comma is missing"],
  [json, "[]", "config.json:1:1: A config must be an object"],
  [json, '{\r\n"mcpServers": null}', "config.json:2:1: mcpServers must map"],
  [json, `{"a":${"[".repeat(100_000)}`, "limit of 256 levels"],
  [toml, 'a = 1\nb = "open\n', "config.toml:2:"],
  [toml, "[[mcp_servers]]\n", "config.toml:1:1: mcp_servers must map"],
  [toml, "[__proto__]\nx = 1\n", "config.toml:1:2:"],
])("a broken config is refused with its line (%#)", (parse, text, message) => {
  expect(() => parse(text)).toThrow(message);
});

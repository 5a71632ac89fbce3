import { expect, test } from "bun:test";
import { entrySchema, isDisabled } from "../../src/client-config/entry-schema.ts";
import { fillEntry } from "../../src/connect/variables.ts";
import { checkData } from "../../src/data/issues.ts";
import { parseJson } from "../../src/system/json.ts";

const url = "http://127.0.0.1/mcp";

test.each([
  ["Claude Desktop", { command: "x" }, { command: "x", args: [], env: {} }],
  [
    "VS Code",
    { type: "stdio", command: "x", args: ["--port", 80], env: { A: 1, B: true, C: null }, dev: {} },
    { command: "x", args: ["--port", "80"], env: { A: "1", B: "true" } },
  ],
  ["Claude Code", { type: "http", url, headers: { A: "b" } }, { type: "http", url, headers: { A: "b" } }],
  ["Copilot CLI", { type: "local", command: "x", tools: ["*"] }, { command: "x", args: [], env: {} }],
  ["Cursor", { url }, { url, headers: {} }],
  ["Cline", { type: "streamableHttp", url, alwaysAllow: [] }, { type: "http", url, headers: {} }],
  ["Gemini CLI", { httpUrl: url, trust: true }, { type: "http", url, headers: {} }],
  ["Windsurf", { serverUrl: url }, { url, headers: {} }],
  ["Codex", { url, bearer_token_env_var: "T" }, { url, headers: { Authorization: "Bearer ${T}" } }],
])("an entry is read as %s writes it", (_, written, entry) => {
  expect(entrySchema.parse(written)).toEqual(entry);
});

test.each([
  [{}, 'the entry needs a "command" or a "url".'],
  [{ type: "http", command: "x" }, 'the entry needs a "url".'],
  [{ type: "ws", url }, 'type is "ws". Use stdio, http or sse.'],
  [{ command: "x", args: "-y" }, 'args must be a list, not "-y". Put it in [ ].'],
])("a faulty entry is explained: %j", (written, message) => {
  expect(() => checkData(written, "the entry", entrySchema)).toThrow(message);
});

test("an entry can be switched off either way", () => {
  expect([{ disabled: true }, { enabled: false }, { disabled: false }, null].map(isDisabled)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});

test("variables are filled in once, in every field", () => {
  const written = {
    command: "${BIN}/x",
    args: ["${env:A}", "${EMPTY:-fallback}", "${NONE:-}", "$A", "${userHome}"],
    env: { BARE: "$A", HEADER: "Bearer $A", PASSWORD: "pa$A", UNSET: "$NONE", TWICE: "${TRICK}" },
    cwd: "${BIN}",
  };
  expect(fillEntry(written, { BIN: "/b", A: "a$&", EMPTY: "", TRICK: "${A}", HOME: "/h" })).toEqual({
    command: "/b/x",
    args: ["a$&", "fallback", "", "$A", "/h"],
    env: { BARE: "a$&", HEADER: "Bearer a$&", PASSWORD: "pa$A", UNSET: "$NONE", TWICE: "${A}" },
    cwd: "/b",
  });
});

test("an argument that names one of the entry's own variables is left for the server to fill in", () => {
  const entry = { command: "mcp-remote", args: ["Authorization:${AUTH}"], env: { AUTH: "Bearer x" } };
  expect(fillEntry(entry, {}).args).toEqual(["Authorization:${AUTH}"]);
  expect(fillEntry(entry, { AUTH: "ours" }).args).toEqual(["Authorization:ours"]);
});

test("every unset variable is named", () => {
  expect(() => fillEntry({ url: "${HOST}", headers: { A: "${constructor}", B: "${input:key}" } }, {})).toThrow(
    "${HOST}, ${constructor} and ${input:key} are not set.",
  );
});

test("an unquoted long id in an entry keeps its digits", () => {
  const written = parseJson('{"command": "x", "args": [12345678901234567891], "env": {"ID": 12345678901234567891}}');
  expect(checkData(written, "the entry", entrySchema)).toMatchObject({
    args: ["12345678901234567891"],
    env: { ID: "12345678901234567891" },
  });
});

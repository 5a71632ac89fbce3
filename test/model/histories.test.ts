/** Histories as real clients send them: with searches of their own, calls left unanswered and blocks of their own. */
import { expect, test } from "bun:test";
import { converse } from "../../src/model/conversation.ts";
import { playScript } from "../../src/model/script.ts";
import { answerRequest } from "../../src/model/server.ts";
import { unknownSearch } from "../../src/probe/harness/out-of-sight.ts";
import { makePlayer } from "../../src/probe/harness/player.ts";

const [ANTHROPIC, RESPONSES, CHAT] = ["/v1/messages", "/v1/responses", "/v1/chat/completions"];
const GEMINI = "/v1beta/models/m:generateContent";

async function post(path, body, respond) {
  const request = new Request(`http://127.0.0.1${path}`, { method: "POST", body: JSON.stringify(body) });
  return (await answerRequest(request, respond)).json();
}

async function reduce(path, body) {
  const seen = [];
  await post(path, body, (request) => ({ text: `${seen.push(request)}` }));
  return seen[0];
}

const takes = (...names) => ({ type: "object", properties: Object.fromEntries(names.map((name) => [name, {}])) });

test.each([
  [ANTHROPIC, "messages", ({ content }) => [{ role: "assistant", content }]],
  [RESPONSES, "input", ({ output }) => output],
  [CHAT, "messages", ({ choices }) => [choices[0].message]],
  [
    GEMINI,
    "contents",
    ({ candidates }) => candidates[0].content.parts.map((part) => ({ role: "model", parts: [part] })),
  ],
])(
  "at %s, replies with no result between them are a turn each, however many entries they span",
  async (path, key, entriesOf) => {
    const call = { kind: "function", name: "unknown", arguments: {} };
    const history = [];
    for (let turn = 0; turn < 3; turn++) {
      expect((await reduce(path, { [key]: history })).turn).toBe(turn);
      history.push(
        ...entriesOf(await post(path, { [key]: history }, () => ({ text: "Calling.", calls: [call, call] }))),
      );
    }
  },
);

test("an agent that keeps only its latest turn goes on through a script", async () => {
  const respond = playScript([{ call: "a" }, { call: "b" }, { call: "c" }, { say: "Got {result}" }]);
  const tools = [{ function: { name: "a" } }];
  const replies = [];
  for (let messages = []; replies.length < 4; ) {
    const { message } = (await post(CHAT, { messages, tools }, respond)).choices[0];
    const [call] = message.tool_calls ?? [];
    replies.push(call?.function.name ?? message.content);
    messages = [message, { role: "tool", tool_call_id: call?.id, content: call?.function.name }];
  }
  expect(replies).toEqual(["a", "b", "c", "Got c"]);
});

test("Gemini's calls whose ids the client has removed are a turn each", async () => {
  const entry = { role: "model", parts: [{ functionCall: { name: "a" } }, { functionCall: { name: "b" } }] };
  expect((await reduce(GEMINI, { contents: [entry, entry] })).turn).toBe(2);
});

const user = (content) => ({ role: "user", content });
test.each([
  [
    CHAT,
    { messages: [{ role: "tool", content: [{ type: "image" }, { type: "file" }, { type: "text", text: "a" }] }] },
    0,
    ["image", "file"],
  ],
  [CHAT, { messages: [{ role: "tool", content: "" }, user([{ type: "image_url" }])] }, 1, undefined],
  [
    RESPONSES,
    { input: [{ type: "function_call_output", output: "" }, user([{ type: "input_image" }, { type: "input_file" }])] },
    1,
    ["input_file"],
  ],
  [
    ANTHROPIC,
    { messages: [user([{ type: "tool_result", content: [{ type: "document" }] }, { type: "image" }])] },
    1,
    ["document"],
  ],
  [
    GEMINI,
    {
      contents: [
        { parts: [{ functionResponse: { parts: [{ fileData: {} }] } }] },
        { parts: [{ inlineData: { mimeType: "image/png" } }] },
      ],
    },
    1,
    ["fileData"],
  ],
])(
  "at %s, an image beside a result counts, and a block that cannot be read is named",
  async (path, body, images, unread) => {
    const [result] = (await reduce(path, body)).results;
    expect([result.images, result.unread]).toEqual([images, unread]);
  },
);

const BRIDGE = [
  { function: { name: "tool_search", parameters: takes("query", "max_results") } },
  { function: { name: "tool_call", parameters: takes("name", "arguments") } },
];
const reminder = (lead, ...names) =>
  user(`${lead}\n\n#### db\n${names.map((name) => `- "${name}": "Text."\n`).join("")}</system-reminder>\n- "agent"`);
const HELD = "Tools reachable through `tool_search` and `tool_call`.";
const printed = (name) => `<function>${JSON.stringify({ name, parametersJsonSchema: takes("id") })}</function>`;

test("Qwen Code's tools are deferred until its search prints them whole, and are called through tool_call", async () => {
  const messages = [
    reminder(HELD, "mcp__db__read", "mcp__db__cut", "mcp__db__gone"),
    {
      role: "tool",
      content: `<functions>\n${printed("mcp__db__read")}\n${printed("mcp__db__gone")}\n<function>{"name":"mcp__db__cut</function>`,
    },
    reminder("These MCP tools are no longer available.", "mcp__db__gone"),
  ];
  const request = await reduce(CHAT, { messages, tools: BRIDGE });
  expect(request).toMatchObject({ finder: "tool_call", deferred: ["mcp__db__cut"] });
  expect(request.tools.slice(2)).toEqual([
    { name: "mcp__db__read", description: "", schema: takes("id"), via: "bridge" },
  ]);

  const { calls } = await playScript([
    { search: "rows", calls: [{ call: "read", arguments: { id: 1 } }, { call: "cut" }] },
  ])(request);
  expect(calls.map((call) => [call.name, call.arguments])).toEqual([
    ["tool_search", { query: "rows", max_results: 5 }],
    ["tool_call", { name: "mcp__db__read", arguments: { id: 1 } }],
    ["tool_call", { name: "mcp__db__cut", arguments: {} }],
  ]);
});

test("a definition that the search never prints whole is not taken for lost", async () => {
  const { respond, end } = converse((conversation) => makePlayer(conversation).find("echo"));
  const messages = [reminder(HELD, "mcp__probe__echo")];
  const { choices } = await post(CHAT, { messages, tools: BRIDGE }, respond);
  await post(
    CHAT,
    { messages: [...messages, choices[0].message, { role: "tool", content: "<function>{" }], tools: BRIDGE },
    respond,
  );
  await expect(end()).rejects.toMatchObject({ name: "CannotJudge" });
});

test("Copilot CLI's search gets a valid pattern of at most 200 characters", async () => {
  const tools = [
    { name: "tool_search_tool", input_schema: takes("pattern", "limit") },
    { name: "db-read", defer_loading: true },
  ];
  const request = await reduce(ANTHROPIC, { messages: [], tools });
  expect(request).toMatchObject({ finder: "tool_search_tool", deferred: ["db-read"] });
  const patternFor = async (search) => (await playScript([{ search }])(request)).calls[0].arguments.pattern;
  expect(await patternFor("read (rows")).toBe("read|.rows");
  expect(await patternFor(`${"a".repeat(199)} b`)).toBe("a".repeat(199));
});

test.each([
  [
    ANTHROPIC,
    [
      { type: "tool_search_tool_regex_20251119", name: "tool_search_tool_regex" },
      { name: "read", defer_loading: true },
    ],
    true,
  ],
  [RESPONSES, [{ type: "tool_search" }, { type: "function", name: "read", defer_loading: true }], true],
  [RESPONSES, [{ type: "tool_search", execution: "client" }], false],
])(
  "at %s, the probe knows a search that the API runs from one that the client runs",
  async (path, tools, isUnknown) => {
    const first = await reduce(path, { messages: [], input: [], tools });
    expect(unknownSearch({ first, events: [] }) !== undefined).toBe(isUnknown);
  },
);

import { expect, test } from "bun:test";
import { callId, replyId } from "../../src/model/call-ids.ts";
import { converse } from "../../src/model/conversation.ts";
import { makePlayer } from "../../src/probe/harness/player.ts";

const call = { kind: "function", name: "echo", arguments: {} };
const request = (turn, rest = {}) => ({
  turn,
  bytes: 10,
  tools: [{ name: "echo", description: "", via: "prompt" }],
  deferred: [],
  text: "Go.",
  results: Array.from({ length: turn }, (_, at) => ({ id: `call${at}`, text: `result ${at}` })),
  ...rest,
});

test("a side request and a request that is sent again take no move from the conversation", async () => {
  const { respond, end } = converse(async ({ send }) => [(await send(call)).text, (await send(call)).text]);
  expect(await respond(request(0, { tools: [] }))).toEqual({ text: "Done." });
  for (const turn of [0, 0, 1, 1]) expect(await respond(request(turn))).toEqual({ calls: [call] });
  expect(await respond(request(2))).toEqual({ text: "Done." });
  expect((await end()).value).toEqual(["result 0", "result 1"]);
});

test("an earlier result is not taken for the answer to a call that the client passed over", async () => {
  const { respond, end } = converse(async ({ send }) => [await send(call), await send(call)]);
  for (const each of [request(0), request(1), { ...request(1), turn: 2 }]) await respond(each);
  expect((await end()).value).toEqual([{ id: "call0", text: "result 0" }, undefined]);
});

test("added text is a result only if it tells of the call, and the model's own arguments are no part of it", async () => {
  const { respond, end } = converse(({ send }) => send(call));
  const retold = `[{'id': '${callId(replyId(0), 0)}', 'name': 'echo', 'arguments': {'word': 'mine'}}]`;
  await respond(request(0));
  expect(await respond(request(0, { text: "Go.\nSuggest a title." }))).toEqual({ calls: [call] });
  await respond(request(1, { results: [], text: `Go.\n${retold}\nObservation: theirs` }));
  expect((await end()).value.text).toBe("Observation: theirs");
});

test("tools are not taken for lost when the client ends during its own search", async () => {
  const { respond, end } = converse((conversation) => makePlayer(conversation).tools());
  await respond(request(0, { finder: "ToolSearch", deferred: ["mcp__probe__echo"] }));
  await expect(end()).rejects.toThrow("ended without answering");
});

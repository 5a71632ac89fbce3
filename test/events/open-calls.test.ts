import { expect, test } from "bun:test";
import { openCalls } from "../../src/events/open-calls.ts";

const event = (fields) => ({ run: "r", id: 1, tool: "a", ...fields });

test.each([
  ["run", { run: "other" }],
  ["connection", { conn: "c2" }],
  ["tool", { tool: "b" }],
  ["id, be it only in type", { id: "1" }],
  ["id past 2^53", { id: 2n ** 53n + 1n }],
])("a result is not given to a call with another %s", (_, fields) => {
  const calls = openCalls();
  calls.open(event(), "first");
  calls.open(event(fields), "second");
  expect([calls.close(event(fields)), calls.close(event(fields)), calls.values()]).toEqual([
    "second",
    undefined,
    ["first"],
  ]);
});

test("calls that share an id are answered oldest first, and a forgotten one is passed over", () => {
  const calls = openCalls();
  const [, forget] = ["first", "second", "third"].map((value) => calls.open(event(), value));
  forget();
  expect([calls.close(event()), calls.close(event({ tool: undefined }))]).toEqual(["first", "third"]);
});

test("in a log without ids, only the latest call stays open", () => {
  const calls = openCalls();
  for (const value of ["first", "second"]) calls.open(event({ id: undefined }), value);
  expect(calls.values()).toEqual(["second"]);
});

import { expect, test } from "bun:test";
import { table } from "../../src/system/terminal/table.ts";

test("a table aligns wide characters and numbers, and spells out control characters", () => {
  expect(
    table(
      ["Name", "Bytes"],
      [
        ["天気", 12_345],
        ["a\x1b[2J\n", 7],
      ],
    ).split("\n"),
  ).toEqual(["Name           Bytes", "天気          12,345", "a\\u001b[2J\\n       7"]);
});

import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { pageOf } from "../../src/server/paging.ts";
import { scratchFile } from "../support/scratch.ts";
import { rawServer, walk } from "../support/server.ts";

test("any list at any page size is delivered once, in order, with its exact size", async () => {
  const item = fc.record({ name: fc.string({ unit: "binary" }) });
  await fc.assert(
    fc.property(fc.array(item, { maxLength: 120, size: "max" }), fc.integer({ min: 1, max: 130 }), (list, size) => {
      const pages = [pageOf("tools/list", list, size)];
      while ("nextCursor" in pages.at(-1)) pages.push(pageOf("tools/list", list, size, pages.at(-1).nextCursor));
      const json = JSON.stringify(list);
      expect(pages.flatMap(({ items }) => items)).toEqual(list);
      expect(pages.at(-1).walk).toEqual({
        pages: Math.max(1, Math.ceil(list.length / size)),
        delivered: { count: list.length, bytes: Buffer.byteLength(json), length: json.length },
      });
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a cursor that we did not write is refused", async () => {
  const { nextCursor } = pageOf("tools/list", [1, 2, 3], 1);
  const altered = fc
    .tuple(fc.nat(nextCursor.length), fc.string({ minLength: 1 }))
    .map(([at, text]) => nextCursor.slice(0, at) + text + nextCursor.slice(at));
  await fc.assert(
    fc.property(fc.oneof(fc.string(), fc.base64String(), altered), (cursor) => {
      expect(() => pageOf("tools/list", [1, 2, 3], 1, cursor)).toThrow("Invalid cursor");
    }),
    { seed: 2, numRuns: 500 },
  );
});

test.each([
  [0, [0]],
  [1, [1]],
  [30, [30]],
  [31, [30, 1]],
  [60, [30, 30]],
])("%d tools at 30 a page end without a cursor", async (size, sizes) => {
  await using server = rawServer(["--tools", String(size), "--page-size", "30"]);
  const pages = await walk(server);
  expect(pages.map(({ tools }) => tools.length)).toEqual(sizes);
  expect(pages.at(-1)).not.toHaveProperty("nextCursor");
});

test("a listing that changes in mid-walk skips no tool", async () => {
  const tools = [{ name: "a", response: { removeTools: ["a"] } }, { name: "b" }, { name: "c" }];
  await using server = rawServer(["--config", scratchFile("c.json", { tools }), "--page-size", "2"]);
  const { nextCursor } = (await server.request("tools/list")).result;
  await server.call("a");
  expect((await server.request("tools/list", { cursor: nextCursor })).result.tools).toMatchObject([{ name: "c" }]);
});

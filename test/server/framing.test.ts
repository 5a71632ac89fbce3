import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { openRig } from "../../src/rig/rig.ts";
import { resolveSettings } from "../../src/rig/settings.ts";
import { servePipe } from "../../src/server/stdio/serve-pipe.ts";
import { nestsTooDeep } from "../../src/system/json.ts";
import { splitLines } from "../../src/system/lines.ts";
import { jsonLines } from "../support/binary.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";
import { SEARCH } from "../support/server.ts";

function cut(bytes, places) {
  const ends = [...places.map((place) => place % (bytes.length + 1)), bytes.length].sort((a, b) => a - b);
  return ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end));
}

test(
  "lines come out the same wherever the reads fall, and only those past the limit are refused",
  async () => {
    const text = fc.string({ unit: "binary", maxLength: 20 }).map((line) => line.replace(/[\r\n]/g, ""));
    await fuzz(
      fc.property(
        fc.array(fc.tuple(text, fc.constantFrom("\n", "\r\n"))),
        fc.array(fc.nat()),
        fc.nat(60),
        (lines, places, limit) => {
          const seen = [];
          const splitter = splitLines(limit, { line: (line) => seen.push(line), tooLong: () => seen.push(null) });
          for (const chunk of cut(Buffer.from(lines.flat().join("")), places)) splitter.push(chunk);
          splitter.end();
          expect(seen).toEqual(lines.map(([line]) => (Buffer.byteLength(line) > limit ? null : line)));
        },
      ),
      1000,
    );
  },
  FUZZ_TIMEOUT,
);

test(
  "nesting is measured without being misled by strings",
  async () => {
    const depthOf = (value) =>
      value && typeof value === "object" ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
    const tricky = fc.string({ unit: fc.constantFrom("[", "{", "]", "}", '"', "\\") });
    await fuzz(
      fc.property(tricky, fc.jsonValue(), fc.integer({ min: 250, max: 258 }), (text, value, levels) => {
        const json = `${`[${JSON.stringify(text)},`.repeat(levels)}${JSON.stringify(value)}${"]".repeat(levels)}`;
        expect(nestsTooDeep(json)).toBe(levels + depthOf(value) > 256);
      }),
      300,
    );
  },
  FUZZ_TIMEOUT,
);

test(
  "whatever arrives, each request gets one reply and no internal error, and the server drains",
  async () => {
    const junk = fc.jsonValue({ maxDepth: 2 });
    const name = fc.constantFrom("orders_get_order", SEARCH, "call_tool", "__proto__");
    const args = fc.record(
      { query: junk, name: fc.oneof(name, junk), arguments: junk, order_id: junk },
      { requiredKeys: [] },
    );
    const params = fc.record(
      {
        name: fc.oneof(name, name, junk),
        arguments: fc.oneof(args, args, junk),
        cursor: junk,
        _meta: junk,
        clientInfo: junk,
      },
      { requiredKeys: ["name"] },
    );
    const method = fc.constantFrom(
      "ping",
      "tools/list",
      "tools/call",
      "tools/call",
      "resources/read",
      "constructor",
      "initialize",
      "server/discover",
    );
    const request = fc.record({
      jsonrpc: fc.oneof({ arbitrary: fc.constant("2.0"), weight: 9 }, junk),
      method,
      params: fc.oneof({ arbitrary: params, weight: 5 }, junk),
    });
    const noise = fc.uint8Array().map((bytes) => Buffer.from(bytes));
    const rig = await openRig(resolveSettings({ mode: "dispatch", logLevel: "debug" }, {}), {
      sinks: [{ write: (line) => JSON.parse(line) }],
    });

    await fuzz(
      fc.asyncProperty(fc.array(fc.tuple(request, noise)), fc.array(fc.nat()), async (pairs, places) => {
        const input = pairs.flatMap(([message, bytes], id) => [`${JSON.stringify({ ...message, id })}\n`, bytes, "\n"]);
        let output = "";
        const pipe = {
          read(onData, onEnd) {
            for (const chunk of cut(Buffer.concat(input.map((part) => Buffer.from(part))), places)) onData(chunk);
            onEnd("ended");
          },
          write(text, done) {
            output += text;
            done();
          },
          pause() {},
          resume() {},
        };
        const serving = servePipe(rig.service, pipe, () => {});
        await serving.ended;
        expect(await serving.close()).toBe(0);
        const replies = jsonLines(output).filter(({ id }) => id !== null);
        expect(replies.map(({ id }) => id).sort((a, b) => a - b)).toEqual(pairs.map((_, id) => id));
        expect(replies.filter(({ error }) => error?.code === -32603)).toEqual([]);
      }),
      150,
    );
  },
  FUZZ_TIMEOUT,
);

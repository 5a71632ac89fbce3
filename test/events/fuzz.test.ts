import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { eventLine } from "../../src/events/describe.ts";
import { gapFinder } from "../../src/events/gaps.ts";
import { logDecoders } from "../../src/events/log-decoder.ts";
import { startAnalysis } from "../../src/report/analysis.ts";
import { reportPage } from "../../src/report/html/report-page.ts";
import { reportText } from "../../src/report/terminal.ts";
import { toExpectations } from "../../src/report/verify/expectations.ts";
import { startJudge } from "../../src/report/verify/judge.ts";
import { junitXml, verdictText } from "../../src/report/verify/output.ts";
import { fakeRun, PYTHON_LOG } from "../support/events.ts";
import { FUZZ_TIMEOUT, fuzz } from "../support/fuzz.ts";

const property = (name, ...rest) => test(name, () => fuzz(fc.property(...rest), 150), FUZZ_TIMEOUT);

const run = fakeRun()
  .startup()
  .connect("Zoë 😀")
  .list(2, 51, { tools: ["find"], heaviest: [{ name: "a", bytes: 9 }] });
run
  .search("q", ["a", "b"], { tokens: 90 })
  .call("a", { n: [1] }, { hidden: true })
  .call("b", {}, { via: "v", outcome: "error", error: "e", code: 1 });
run.emit("message", { direction: "out", message: { id: 3, error: { code: 1, message: "e" } } });
run.emit("list_changed", { list: "tools", reason: "r" }).emit("fault", { do: "hang", reason: "r" });
run.emit("protocol_error", { reason: "r", code: 1 }).emit("upstream", { server: "s", state: "failed", reason: "r" });
run.emit("auth", { step: "token", ok: false }).emit("message", { direction: "in", message: {} }).stop();
const EVENTS = [...run.lines, ...PYTHON_LOG.trim().split("\n")].map((line) => JSON.parse(line));
const KEYS = [
  ...new Set(EVENTS.flatMap(Object.keys)),
  "conn",
  "resumed",
  "input_required",
  "stderr_dropped",
  "__proto__",
];
const EXPECTATIONS = toExpectations({
  listedAll: true,
  calls: [{ tool: "*", arguments: { n: [2] }, outcome: "ok" }],
  never: ["b"],
  inOrder: ["a", "find"],
});

function decode(bytes, cuts = []) {
  const events = [];
  const withGaps = [];
  const finder = gapFinder((event) => withGaps.push(event), { severalLogs: false });
  const onEvent = (event, path) => {
    events.push(event);
    finder.add(event, path);
  };
  const [decoder] = logDecoders(["log"], onEvent, finder.odd);
  const lines = decoder.open();
  const ends = [...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  for (const [at, end] of ends.entries()) lines.push(bytes.subarray(ends[at - 1] ?? 0, end));
  lines.end();
  finder.end();
  return { events, withGaps, file: decoder.file };
}

function expectSoundOutput(bytes) {
  const { events, withGaps, file } = decode(bytes);
  const analysis = startAnalysis({ steps: 12 });
  const judge = startJudge(EXPECTATIONS, {});
  for (const event of withGaps) for (const reader of [analysis, judge]) reader.add(event);
  const [report, verdict] = [analysis.report([file]), judge.verdict([file])];
  const [text, markup] = [
    [reportText(report), verdictText(verdict), ...withGaps.map(eventLine)].join("\n"),
    reportPage(report) + junitXml(verdict),
  ];
  expect(text + markup).not.toMatch(/(?!\n|\t)[\p{Cc}\u202e]|\b(?:NaN|undefined|Infinity)\b|Invalid /u);
  expect(markup).not.toContain("<u>");
  expect(report.totals.events).toBe(events.filter(({ event }) => event !== "gap").length);
}

const oddValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2, stringUnit: "binary" }),
  fc.constantFrom(
    undefined,
    null,
    "",
    0,
    -1,
    1.5,
    1e308,
    -1e308,
    true,
    "<u>\x1b\u202e",
    "\ud800",
    "constructor",
    "__proto__",
  ),
  fc.constantFrom(
    "2026-02-31T00:00:00.000Z",
    "0000-01-01 00:00+23:59",
    "9999-12-31T23:59:59-23:59",
    "2026-13-01T00:00",
  ),
  fc.constantFrom(...EVENTS.flatMap(Object.values)),
);
const oddEvent = fc
  .tuple(fc.constantFrom(...EVENTS), fc.array(fc.tuple(fc.nat(), fc.boolean(), oddValue), { maxLength: 2 }))
  .map(([event, changes]) => {
    const keyAt = (at, keys) => keys[at % keys.length];
    const changed = changes.map(([at, isOwn, value]) => [keyAt(at, isOwn ? Object.keys(event) : KEYS), value]);
    return JSON.stringify(Object.fromEntries([...Object.entries(event), ...changed]));
  });

property(
  "events with any fields in any order give sound output",
  fc.array(oddEvent, { maxLength: 40, size: "max" }),
  (lines) => {
    expectSoundOutput(Buffer.from(lines.join("\n")));
  },
);

const edits = fc.array(fc.tuple(fc.nat(), fc.nat(60), fc.uint8Array({ maxLength: 4 })), { maxLength: 8 });
function damaged(text, changes) {
  return changes.reduce((bytes, [where, length, insert]) => {
    const at = where % (bytes.length + 1);
    return Buffer.concat([bytes.subarray(0, at), insert, bytes.subarray(at + length)]);
  }, Buffer.from(text));
}

property("damaged bytes give sound output, and cost no line after them", edits, (changes) => {
  const bytes = Buffer.concat([
    Buffer.from(`${run.lines[0]}\n`),
    damaged(run.text(), changes),
    Buffer.from(`\n${run.text()}`),
  ]);
  expectSoundOutput(bytes);
  expect(decode(bytes).events.slice(-run.lines.length)).toEqual(EVENTS.slice(0, run.lines.length));
});

property(
  "where the reads fall makes no difference",
  fc.constantFrom("utf8", "utf16le"),
  fc.array(fc.oneof(fc.nat(20), fc.nat()), { maxLength: 12 }),
  (encoding, cuts) => {
    const bytes = Buffer.from(`\ufeff${run.lines.join("\r\n")}`, encoding);
    expect(decode(bytes, cuts).events).toEqual(EVENTS.slice(0, run.lines.length));
  },
);

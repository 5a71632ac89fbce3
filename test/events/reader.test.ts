import { expect, test } from "bun:test";
import { appendFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { eventLine } from "../../src/events/describe.ts";
import { followLogs, readEvents, readLogs } from "../../src/events/reader.ts";
import { fakeRun, PYTHON_LOG } from "../support/events.ts";
import { has } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";

const run = fakeRun().startup().connect("Zoë 😀").list().search("refund", ["a"]).call("a", { n: 1 }).stop();
const written = run.lines.map((line) => JSON.parse(line));

async function read(...contents) {
  const events = [];
  const paths = contents.map((content) => scratchFile("log.jsonl", content));
  const files = await readLogs(paths, (event) => events.push(event));
  return { events, files, file: files[0] };
}

test.each([
  ["as written", run.text()],
  ["with a byte-order mark", `\ufeff${run.text()}`],
  ["with CRLF and blank lines", run.lines.join("\r\n\r\n")],
  ["with CR alone", run.lines.join("\r")],
  ["as UTF-16", Buffer.from(`\ufeff${run.text()}`, "utf16le")],
  ["as big-endian UTF-16", Buffer.from(`\ufeff${run.text()}`, "utf16le").swap16()],
  ["behind a client's prefix", run.lines.map((line) => `10:00:00 [warning] [server stderr] ${line}`).join("\n")],
  [
    "with sorted keys",
    written.map((event) => JSON.stringify(Object.fromEntries(Object.entries(event).sort()))).join("\n"),
  ],
])("a log %s gives the same events", async (_, content) => {
  const { events, file } = await read(content);
  expect(events).toEqual(written);
  expect(file.skipped).toEqual({ foreign: 0, damaged: 0, newer: 0 });
});

test("a log saved again as Windows-1252 keeps its letters", async () => {
  const { events } = await read(Buffer.from(fakeRun().startup().connect("Zoë").stop().text(), "latin1"));
  expect(events[1].client).toBe("Zoë");
});

test("a file that PowerShell emptied is read, though the server appended UTF-8 to it", async () => {
  const { events } = await read(Buffer.concat([Buffer.from("\ufeff\r\n", "utf16le"), Buffer.from(run.text())]));
  expect(events).toEqual(written);
});

test("lines that give no event are counted by kind", async () => {
  const others = [
    "plain words",
    '{"event":"startup","level":"info"}',
    '{"event":"call_tool","v":1,"run":"x","mode":"full","tool":7}',
    '{"event":"call_tool","v":2,"run":"x","mode":"full","tool":"a"}',
    '{"event":"constructor","v":1,"run":"x","mode":"full"}',
  ];
  const { events, file } = await read(`${others.join("\n")}\n${run.text()}${run.lines[0].slice(0, 40)}`);
  expect(events).toEqual(written);
  expect(file).toMatchObject({ skipped: { foreign: 2, damaged: 3, newer: 1 }, first_damaged_line: 3 });
});

test("arguments nested past the limit are skipped, and those within it are read", async () => {
  const nested = (depth) =>
    `{"event":"call_tool","mode":"full","tool":"a","arguments":${"[".repeat(depth)}${"]".repeat(depth)}}`;
  const { file } = await read([255, 256, 200_000].map(nested).join("\n"));
  expect(file).toMatchObject({ events: 1, skipped: { damaged: 2 } });
});

test("an event appended to a torn line is kept, and the torn one is counted", async () => {
  const { events, file } = await read(run.lines[3].slice(0, 70) + run.text());
  expect(events).toEqual(written);
  expect(file.skipped.damaged).toBe(1);
});

test("Desktop's log gives our stderr, and not the look-alikes in its copies of messages", async () => {
  const desktop = "2026-03-01T10:00:00.000Z [fake-mcp-full] [info]";
  const message = `${desktop} Message from client: {"method":"tools/call","params":{"arguments":${run.lines[0]}}}`;
  const { events, file } = await read(
    `${desktop} Initializing server... { metadata: undefined }\n${message} { metadata: undefined }\n${run.text()}`,
  );
  expect(events).toEqual(written);
  expect(file.skipped.foreign).toBe(2);
});

test("a log from claude-desktop-mcp gets a run for each start, and ISO times", async () => {
  const events = await readEvents(scratchFile("old.jsonl", PYTHON_LOG + PYTHON_LOG));
  expect(events.map(({ run }) => run)).toEqual([...Array(5).fill("old.jsonl#1"), ...Array(5).fill("old.jsonl#2")]);
  expect(events.slice(0, 5).map(({ ts }) => ts)).toEqual([
    undefined,
    "2026-02-01T09:00:00.123Z",
    "2026-02-01T09:00:01.000Z",
    "2026-02-01T09:00:02.500Z",
    undefined,
  ]);
});

test("an event that stands in two logs is handed over once", async () => {
  const { events, files } = await read(run.lines.slice(0, 4).join("\n"), run.text(), run.text());
  expect(events).toEqual(written);
  expect(files.map(({ repeated }) => repeated)).toEqual([0, 4, written.length]);
});

test("an event that stands twice in one joined log is handed over once", async () => {
  const numbered = (order) => order.map((at) => ({ ...written[at], seq: at + 1 }));
  const lines = numbered([4, 0, 2, 4, 1, 3, 0, 2, 3, 1]).map((event) => JSON.stringify(event));
  const { events, file } = await read(lines.join("\n"));
  expect([events, file.repeated]).toEqual([numbered([4, 0, 2, 1, 3]), 5]);
});

test("the halves of a rotated log are read in their order, whichever is named first", async () => {
  expect((await read(run.lines.slice(4).join("\n"), run.lines.slice(0, 4).join("\n"))).events).toEqual(written);
});

test("a missing log and a folder are refused by name", async () => {
  const folder = scratch();
  await expect(readEvents(join(folder, "no.jsonl"))).rejects.toThrow("no.jsonl: it does not exist");
  await expect(readEvents(folder)).rejects.toThrow("it is a folder");
});

function following(path, from) {
  const events = [];
  const stop = new AbortController();
  let wake = () => {};
  const onEvent = (event) => {
    events.push(event);
    wake();
  };
  const done = followLogs([path], onEvent, { signal: stop.signal, from });
  return {
    events,
    async seen(total) {
      while (events.length < total) await new Promise((resolve) => (wake = resolve));
    },
    stop() {
      stop.abort();
      return done;
    },
  };
}

test("following waits for the file and for the rest of a line, and survives emptying and replacing", async () => {
  const path = join(scratch(), "log.jsonl");
  const log = following(path);
  writeFileSync(path, `${run.lines[0]}\n${run.lines[1].slice(0, 30)}`);
  await log.seen(1);
  appendFileSync(path, `${run.lines[1].slice(30)}\n`);
  await log.seen(2);
  writeFileSync(path, `${run.lines[2]}\n`); // Longer than what it replaces.
  await log.seen(3);
  if (!has.replacingOpenFiles) renameSync(path, `${path}.old`);
  renameSync(scratchFile("next", `${run.lines.slice(3).join("\n")}\n`), path);
  const [file] = await log.stop();
  expect(log.events).toEqual(written);
  expect(file.skipped.damaged).toBe(0);
});

test("following from the end leaves out what was there, and reads once more when stopped", async () => {
  const path = scratchFile("log.jsonl", PYTHON_LOG);
  const log = following(path, "end");
  appendFileSync(path, run.text());
  await log.stop();
  expect(log.events).toEqual(written);
});

test("an event's line is readable, and other people's text cannot steer the terminal", () => {
  const lines = written.map((event) => eventLine(event).slice(20));
  expect(lines.slice(1, 5)).toEqual([
    "connect   Zoë 😀 1.0, protocol 2025-06-18",
    "list      page 1: 50 of 108 tools so far, about 1,250 tokens",
    "list      page 2: 100 of 108 tools so far, about 2,500 tokens",
    "list      page 3: 108 tools in all, about 2,700 tokens",
  ]);
  const hostile = eventLine({ event: "call_tool", run: "r", mode: "\x1b[2J", tool: "a\nb\x9b", arguments: "\u202e" });
  expect(hostile).not.toMatch(/[\p{Cc}\u202e]/u);
});

test("events with neither mode nor run go with the event before them, and look-alikes stay foreign", async () => {
  const lines = [
    '{"event":"startup","mode":"search","catalog_size":108}',
    '{"event":"initialize","client":"desk","protocol":"2025-06-18"}',
    '{"event":"list_tools","tool_count":1,"bytes":480,"est_tokens":120}',
    '{"event":"call_tool","tool":"a","hidden":true}',
    '{"event":"call_tool","tool":"of another program"}',
  ];
  const { events, file } = await read(lines.join("\n"));
  expect(events.map(({ mode, run }) => [mode, run])).toEqual(Array(4).fill(["search", events[0].run]));
  expect(file.skipped.foreign).toBe(1);
});

test("the start of a front, which has not listed its servers yet, is not said to have 0 tools", () => {
  const start = (size) => eventLine({ ...written[0], catalog_size: size });
  expect(start(9)).toContain("9 tools");
  expect(start(0)).not.toContain("tools");
});

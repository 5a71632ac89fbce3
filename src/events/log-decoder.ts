import { isUtf8 } from "node:buffer";
import { basename } from "node:path";
import { detectEncoding } from "../system/fs/read-file.ts";
import { type LineHandlers, type LineSplitter, splitLines } from "../system/lines.ts";
import { type GapFinder, isCut } from "./gaps.ts";
import type { LogEvent } from "./log-event.ts";
import { afterTear, lineParser, type Skip } from "./parse-line.ts";
import { seenEvents } from "./seen-events.ts";

/** Room for the largest message, with every character of it escaped. */
const LONGEST_LINE_BYTES = 128 * 1024 * 1024;
const LF = 0x0a;
const WINDOWS = new TextDecoder("windows-1252");

/** What came of reading one log. Blank lines are not counted. */
export interface LogFile {
  path: string;
  events: number;
  /** Events left out because they were read before, in this log or another. */
  repeated: number;
  skipped: Record<Skip, number>;
  /** The number of the first line that was `damaged`. */
  first_damaged_line?: number;
}

export type EventHandler = (event: LogEvent) => void;

/** One log, fed as bytes. `open` begins its text, and begins it again after the file was replaced. */
export interface LogDecoder {
  readonly file: LogFile;
  open(): LineSplitter;
}

/** Makes the decoders for logs that are read together. An event that stands in them twice is handed over once. */
export function logDecoders(
  paths: readonly string[],
  onEvent: GapFinder["add"],
  onOddLine?: GapFinder["odd"],
): LogDecoder[] {
  const isRepeat = paths.length > 1 ? repeatFinder() : () => false;
  const wasSeen = seenEvents();
  const names = paths.map((path) => basename(path));
  const newerRuns = new Set<unknown>();

  return paths.map((path) => {
    const file: LogFile = { path, events: 0, repeated: 0, skipped: { foreign: 0, damaged: 0, newer: 0 } };
    const name = basename(path);
    const parse = lineParser(names.indexOf(name) === names.lastIndexOf(name) ? name : path, newerRuns);
    let lineNumber = 0;

    function take(event: LogEvent | Skip, text: string): void {
      if (typeof event === "string") {
        file.skipped[event]++;
        if (event === "damaged") file.first_damaged_line ??= lineNumber;
        onOddLine?.({ kind: event, text, path, number: lineNumber });
      } else if (isRepeat(file, event) || wasSeen(event)) file.repeated++;
      else {
        file.events++;
        onEvent(event, path);
      }
    }

    function line(text: string): void {
      lineNumber++;
      if (text.trim() === "") return;
      const event = parse(text);
      take(event, text);
      const rest = event === "damaged" ? afterTear(text) : undefined;
      const appended = rest === undefined ? "damaged" : parse(rest);
      if (typeof appended !== "string") take(appended, text);
      if (typeof event !== "string" && isCut(text)) onOddLine?.({ kind: "cut", text, path, number: lineNumber });
    }

    function tooLong(start: string): void {
      lineNumber++;
      take(start.includes('{"event"') ? "damaged" : "foreign", start);
    }

    function open(): LineSplitter {
      lineNumber = 0;
      return asUtf8(splitInBlocks(line, tooLong));
    }

    return { file, open };
  });
}

/** Decodes the whole lines of a chunk in one go, which is several times faster than one by one. */
function splitInBlocks(onLine: (text: string) => void, tooLong: LineHandlers["tooLong"]): LineSplitter {
  // No event holds a bare CR, so one ends a line too.
  const line = (text: string): void => {
    if (!text.includes("\r")) onLine(text);
    else for (const part of text.trimEnd().split("\r")) onLine(part);
  };
  // A line that is not UTF-8 was saved again as Windows-1252.
  const decoded = (text: string, bytes?: Buffer): string => (!bytes || isUtf8(bytes) ? text : WINDOWS.decode(bytes));
  const edges = splitLines(LONGEST_LINE_BYTES, { line: (text, bytes) => line(decoded(text, bytes)), tooLong });
  return {
    push(chunk) {
      const [from, to] = [chunk.indexOf(LF) + 1, chunk.lastIndexOf(LF) + 1];
      const block = chunk.subarray(from, to);
      if (from === to || !isUtf8(block)) return edges.push(chunk);
      edges.push(chunk.subarray(0, from));
      for (const text of block.toString("utf8", 0, block.length - 1).split("\n")) {
        line(text);
      }
      edges.push(chunk.subarray(to));
    },
    end: edges.end,
  };
}

/** PowerShell saves redirected output as UTF-16. */
function asUtf8(lines: LineSplitter): LineSplitter {
  let head: Buffer | undefined = Buffer.alloc(0);
  let decoder: TextDecoder | undefined;

  function pass(chunk: Buffer): void {
    lines.push(decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk);
  }

  function begin(bytes: Buffer): void {
    head = undefined;
    // A file that PowerShell only emptied has its mark, and then the server's own UTF-8.
    const encoding = bytes.includes('{"event"') ? "utf-8" : detectEncoding(bytes);
    if (encoding !== "utf-8") decoder = new TextDecoder(encoding);
    pass(bytes);
  }

  return {
    push(chunk) {
      if (!head) return pass(chunk);
      head = Buffer.concat([head, chunk]);
      if (head.length >= 16) begin(head);
    },
    end() {
      if (head) begin(head);
      lines.end();
    },
  };
}

interface Span {
  first: string;
  last: string;
  /** The log that reached `last` first, and how many events of that millisecond each log has given. */
  leader: LogFile;
  atLast: Map<LogFile, number>;
}

/**
 * A log file and a client's copy of stderr hold the same events. A run's events are in order in each, so it is enough
 * to know the span of time already read, and how many events its last millisecond had.
 */
function repeatFinder(): (file: LogFile, event: LogEvent) => boolean {
  const spans = new Map<string, Span>();
  return (file, { event, run, ts, seq }) => {
    // A `seq` orders them exactly. A gap is about one log alone.
    const at = seq === undefined ? ts : String(seq).padStart(16, "0");
    if (at === undefined || event === "gap") return false;
    const span = spans.get(run);
    if (!span || at > span.last) {
      spans.set(run, { first: span?.first ?? at, last: at, leader: file, atLast: new Map([[file, 1]]) });
      return false;
    }
    if (at < span.last) return span.leader !== file && at >= span.first;
    const most = Math.max(...span.atLast.values());
    const nth = (span.atLast.get(file) ?? 0) + 1;
    span.atLast.set(file, nth);
    return nth <= most;
  };
}

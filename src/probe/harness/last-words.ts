/** What a client said as it ended, without the stack frames that bury it. */
import type { Readable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { clip } from "../../system/words.ts";

const MOST_LINES = 12;
/** Node prints all the fields of an error after its message, and they can hold a whole request. */
const OUTPUT_KEPT = 256 * 1024;

/** The line on which Node, Bun, Python, Go or Rust names a crash. */
const HEADLINE =
  /^(?:Uncaught |\[)?(?:(?:[\w$.]*(?:Error|Exception)\w*|error|panic|fatal error)(?: \[[\w$ .-]+\])?: |thread '.*panicked at)/;
const JS_FRAME = /^\s+at (?:.*:\d+(?::\d+)?\)?|.*\((?:<anonymous>|native|unknown|index \d+)\)|<anonymous>)(?: \{|,)?$/;
const PYTHON_FRAME = /^\s+File ".*", line \d+/;
const GO_FRAME = /^\t\S+\.(?:go|s):\d+/;
/** What fails as Python shuts down comes after the crash, and is not its cause. */
const IGNORED = /^Exception ignored /;
const CARETS = /^\s*[~^]+\s*$/;
const NOISE = [
  CARETS,
  /^\(Use `node --trace-/,
  /^(?:Node\.js|Bun) v\d/,
  /^\s*\d+ \| /,
  /^\s*\.\.\. \d+ lines matching cause stack trace/,
  /Traceback \(most recent call last\):$/,
  /^(?:During handling of the above exception|The above exception was the direct cause)/,
  /^\s*\+[-+]+[-\d ]*$/,
  /^goroutine \d+ \[/,
  /^note: run with `RUST_BACKTRACE/,
];

/** zod makes its message by printing its issues as JSON, a line for each field. */
const ISSUE_LIST = /\[\n {2}\{\n(?: {2}.*\n)+\]/g;
const issueList = z.array(z.object({ path: z.array(z.union([z.string(), z.number()])), message: z.string() }));

/** Reads a stream, and gives the end of what has come so far. */
export function keepTail(stream: Readable): () => string {
  const decoder = new TextDecoder();
  let tail = "";
  stream.on("data", (chunk: Buffer) => {
    tail = (tail + decoder.decode(chunk, { stream: true })).slice(-OUTPUT_KEPT);
  });
  return () => tail;
}

/** Output without colours, and without our server's events, which a client may pass on. */
export function clientLines(output: string): string {
  return stripVTControlCharacters(output)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "" && !line.startsWith('{"event":'))
    .join("\n");
}

/** The last few lines, which hold the crash's message if there is one; and that message, or else those lines, as one. */
export function lastWords(output: string): { said: string; message: string } {
  const { lines, thrownAt, raisedAt } = withoutFrames(withIssuesInWords(clientLines(output)).split("\n"));
  const at = thrownAt ?? lines.findLastIndex((line, place) => place === raisedAt || HEADLINE.test(line));
  const from = Math.max(0, Math.min(lines.length - MOST_LINES, at === -1 ? lines.length : at));
  const shown = lines.slice(from, from + MOST_LINES).map((line) => clip(line, 400));
  const message = (at === -1 ? lines.slice(-3) : lines.slice(at)).join(" ");
  return { said: shown.join("\n"), message: clip(message.replace(/\s+/g, " ").trim(), 300) };
}

function withIssuesInWords(output: string): string {
  return output.replace(ISSUE_LIST, (json) => {
    try {
      const issues = issueList.parse(JSON.parse(json));
      return issues.map(({ path, message }) => [z.core.toDotPath(path), message].filter(Boolean).join(": ")).join("; ");
    } catch {
      return json; // Some other list.
    }
  });
}

/** `thrownAt` is where Node printed what was thrown, and `raisedAt` where Python did. Neither need be called an error. */
function withoutFrames(given: readonly string[]): { lines: string[]; thrownAt?: number; raisedAt?: number } {
  let thrownAt: number | undefined;
  let raisedAt: number | undefined;
  const kept: string[] = [];
  /** Node prints an error's fields after its frames, and Python the source of each frame. */
  let inside: "fields" | "source" | undefined;
  // Python draws a bar beside each exception of a group.
  for (const line of given.map((each) => each.replace(/^ +\| ?/, ""))) {
    if (inside === "fields") {
      if (line === "}") inside = undefined;
      else if (/^\s+\[cause\]: /.test(line)) kept.push(line.trim());
    } else if (inside === "source" && line.startsWith("    ")) continue;
    else if (PYTHON_FRAME.test(line)) inside = "source";
    else if (inside === "source" && /^[\w.]+(: |$)/.test(line)) {
      inside = undefined;
      if (IGNORED.test(kept.at(-1) ?? "")) kept.pop();
      else raisedAt = kept.push(line) - 1;
    } else {
      inside = JS_FRAME.test(line) && line.endsWith("{") ? "fields" : undefined;
      if (GO_FRAME.test(line)) kept.pop();
      // Node's carets lie under the line that threw, which lies under its place.
      else if (CARETS.test(line) && /:\d+$/.test(kept.at(-2) ?? "")) {
        kept.length -= 2;
        thrownAt = kept.length;
      } else if (!JS_FRAME.test(line) && line !== "" && !NOISE.some((noise) => noise.test(line))) kept.push(line);
    }
  }
  return { lines: kept, thrownAt, raisedAt };
}

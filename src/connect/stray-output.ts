import { parseJson, quotedJson } from "../system/json.ts";
import { explainOutput } from "./wrong-answers.ts";

/** What a child has written on stdout, since its last message, that was none. */
export interface StrayOutput {
  add(line: string): void;
  /** Takes note of the line that has not ended yet. */
  holds(start: string): void;
  clear(): void;
  /** Why it was refused; nothing if there is none. */
  explain(): string | undefined;
}

/** So much is kept of the start of a long line, of its end, and of all the lines. */
export const KEPT = 8192;
const ID = String.raw`["']id["']\s*:\s*(-?(?:0|[1-9]\d*)|"[^"\\\p{Cc}]*")`;
const VERSION = String.raw`["']jsonrpc["']\s*:\s*["']2\.0["']`;
/** An `id` is the envelope's where it stands before `result` or `error`, or after it and last. */
const ID_FIRST = new RegExp(
  String.raw`\{\s*(?:${VERSION}\s*,\s*)?${ID}\s*,\s*(?:${VERSION}\s*,\s*)?["'](?:result|error)["']`,
  "gu",
);
const ID_LAST = new RegExp(String.raw`\}\s*,\s*(?:${VERSION}\s*,\s*${ID}|${ID}\s*,\s*${VERSION})\s*\}`, "gu");
const ID_AT_END = new RegExp(String.raw`^[^\n{]*\{\s*${VERSION}\s*,\s*["'](?:result|error)["'].*${ID}\s*\}\s*$`, "gmu");

/** `onSpoiltReply` hears of text that seems to be the reply to a request. */
export function strayOutput(onSpoiltReply: (id: unknown, explanation: string) => void): StrayOutput {
  let kept = "";
  let unfinished = "";
  let hasSpoken = false;

  function examine(written: string): void {
    const text = written.replaceAll("\0", "");
    // Once it has shown that it can write a message, an object with an `id` and a `result` may well be a log line.
    if (!/["'](?:result|error)["']/.test(text) || (hasSpoken && !text.includes("jsonrpc"))) return;
    for (const match of [ID_FIRST, ID_LAST, ID_AT_END].flatMap((pattern) => [...text.matchAll(pattern)])) {
      onSpoiltReply(parseJson(match[1] ?? match[2] ?? "null"), explainOutput(written));
    }
  }

  return {
    add(whole) {
      const line = whole.length > KEPT ? `${whole.slice(0, KEPT / 2)}…${whole.slice(-KEPT / 2)}` : whole;
      kept += `${line}\n`;
      if (kept.length > 8 * KEPT) kept = `${kept.slice(0, KEPT)}…\n${kept.slice(-2 * KEPT)}`;
      examine(line === "}" ? kept.slice(Math.max(0, kept.lastIndexOf("\n{\n"))) : `${line}\n`);
    },
    holds(start) {
      unfinished = start;
      // Later on, it is far more likely a long reply that is still on its way.
      if (!hasSpoken && start.endsWith("}") && quotedJson(start.slice(start.indexOf("{")))) examine(kept + start);
    },
    clear() {
      kept = "";
      hasSpoken = true;
    },
    explain: () => ((kept + unfinished).trim() === "" ? undefined : explainOutput(kept + unfinished)),
  };
}

import { stringifyJson } from "../system/exact-number.ts";
import { parseJson } from "../system/json.ts";
import { LIMITS, limitText } from "../system/limits.ts";
import { splitLines } from "../system/lines.ts";
import { type Child, describeExit, startChild } from "../system/process/child-process.ts";
import { mergedEnvironment, minimalEnvironment, networkEnvironment } from "../system/process/environment.ts";
import { within } from "../system/time.ts";
import { awaitedReplies } from "./awaited-replies.ts";
import type { StdioEntry } from "./entry.ts";
import { KEPT, strayOutput } from "./stray-output.ts";
import { throttle } from "./throttle.ts";
import { type EntryTransport, readMessages, type TransportOptions } from "./transport.ts";
import { WrongAnswer } from "./wrong-answers.ts";

/** How long a child has to leave by itself once its input is closed, and again after SIGTERM. */
const GRACE_MS = 700;
const ID = String.raw`"id"\s*:\s*(-?(?:0|[1-9]\d*)|"[^"\\\p{Cc}]*")`;
const VERSION = String.raw`"jsonrpc"\s*:\s*"2\.0"`;
const LEADING_ID = new RegExp(String.raw`^\s*\{\s*(?:${VERSION}\s*,\s*)?${ID}`, "u");
const LEADING_METHOD = new RegExp(String.raw`^\s*\{\s*(?:${VERSION}\s*,\s*)?(?:${ID}\s*,\s*)?"(method|params)"`, "u");
/** A server may print a reply for its own log just before it sends it. */
const SPOILT_REPLY_WAIT_MS = 1000;

/** Unlike the SDK's, it outlives stray output and oversized lines, and ends the child's whole process tree. */
export function stdioTransport(entry: StdioEntry, options: TransportOptions): EntryTransport {
  const { maxMessageBytes = LIMITS.messageBytes } = options;
  const replies = awaitedReplies();
  const reading = throttle(options.backlog);
  const stray = strayOutput(onSpoiltReply);
  let child: Child | undefined;
  let starting: Promise<unknown> | undefined;
  let endedBecause: string | undefined;

  function receive(line: string): void {
    if (line.trim() === "") return;
    const messages = readMessages(line);
    if (messages === "stray") {
      options.onStrayLine?.(line);
      stray.add(line);
    } else if (messages === "too deep") refuse(line, `nests deeper than the limit of ${LIMITS.nesting} levels`);
    else {
      stray.clear();
      for (const [message, text] of messages) {
        replies.received(message);
        transport.onmessage?.(message, text);
      }
    }
  }

  /** A reply that is spoilt, as by a `NaN` in it or a print before it, will not come again, so its request need not wait. */
  function onSpoiltReply(id: unknown, explanation: string): void {
    if (!options.failsOnSpoiltReply || !replies.has(id)) return;
    const timer = setTimeout(() => {
      if (reading.heldWithin(SPOILT_REPLY_WAIT_MS)) timer.refresh();
      else replies.lose(id, new WrongAnswer(explanation));
    }, SPOILT_REPLY_WAIT_MS).unref();
  }

  /** Fails the request that the message answers. When its start does not show which, it may have been any. */
  function refuse(start: string, issue: string): void {
    const error = new Error(`sent a message that ${issue}`);
    const id = LEADING_ID.exec(start)?.[1];
    if (LEADING_METHOD.test(start) || !start.trimStart().startsWith("{")) return;
    if (id === undefined) replies.loseAll(error);
    else replies.lose(parseJson(id), error);
  }

  async function start(): Promise<void> {
    const env = mergedEnvironment([
      minimalEnvironment(options.env),
      networkEnvironment(options.env, entry.env),
      entry.env,
    ]);
    const started = await startChild({ ...entry, env });
    child = started;
    const lines = splitLines(maxMessageBytes, {
      line: receive,
      tooLong: (start) => refuse(start, `is over the limit of ${limitText(maxMessageBytes)}`),
    });
    started.stdout.on("end", lines.end).on("data", (chunk: Buffer) => {
      lines.push(chunk);
      stray.holds(lines.unfinished(KEPT));
      const held = reading.wait(chunk.length);
      if (!held) return;
      started.stdout.pause();
      void held.then(() => started.stdout.resume());
    });
    void started.gone.then(reading.lift);
    if (options.onStderr) started.stderr.on("data", options.onStderr);
    void started.exited.then((exit) => {
      endedBecause = describeExit(exit);
      replies.loseAll(new Error(endedBecause));
      transport.onclose?.();
      return started.stop(GRACE_MS);
    });
  }

  const transport: EntryTransport = {
    get pid() {
      return child?.pid;
    },
    get endedBecause() {
      return endedBecause;
    },
    heldWithin: reading.heldWithin,
    explainStrayOutput: stray.explain,
    stderrTail: () => child?.stderrTail() ?? "",
    async start() {
      starting = start();
      await starting;
    },
    async send(message, { text = stringifyJson(message) } = {}) {
      if (!child || endedBecause) throw new Error(endedBecause ?? "has not been started");
      child.stdin.write(`${text}\n`);
      await replies.sent(message);
    },
    async close() {
      await starting?.catch(() => {});
      if (!child) return;
      child.stdin.end();
      await within(GRACE_MS, child.exited);
      await child.stop(GRACE_MS);
    },
  };
  return transport;
}

import type { EventLog } from "../../events/writer.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { LIMITS } from "../../system/limits.ts";
import { splitLines } from "../../system/lines.ts";
import { pending } from "../../system/pending.ts";
import { BACKLOG_BYTES, watchBacklog } from "../rpc/backlog.ts";
import { Refusal, tooLarge } from "../rpc/envelope.ts";
import type { Channel } from "../rpc/exchange.ts";
import type { Link } from "../rpc/link.ts";
import { messageOf, openInbox, type Waiting } from "./inbox.ts";
import type { Pipe } from "./pipe.ts";

/**
 * JSON-RPC in lines. Unlike the SDK's transport, it answers bad lines, survives long ones and finishes its work at end
 * of input. https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#stdio
 */
export interface Lines {
  readonly channel: Channel & { write(text: string): void };
  /** Gives the reason, once input has ended and its requests are answered or abandoned, or output has closed. */
  readonly ended: Promise<string>;
  /** Starts reading. At end of input, the time allowed for replies runs from when `ready` settles. */
  start(link: Link, ready?: () => Promise<void> | undefined): void;
  unanswered(): number;
  close(): void;
}

const ABANDON_MS = 5000;
/** Past this much unread output, no more input is taken. Below it, a client may write everything before it reads. */
const MOST_UNREAD = 64 * 1024 * 1024;

export function openLines(pipe: Pipe, log: Pick<EventLog, "emit" | "debug">): Lines {
  const { promise: ended, resolve: end } = pending<string>();
  let link: Link | undefined;
  let ready: Parameters<Lines["start"]>[1];
  const inbox = openInbox();
  let pumping = false;
  let unread = 0;
  let inputEnded = false;
  let closed = false;
  let deadline: ReturnType<typeof setTimeout> | undefined;
  const reader = watchBacklog(() => unread > BACKLOG_BYTES && !closed);

  const splitter = splitLines(LIMITS.messageBytes, {
    line(text) {
      const trimmed = text.trim(); // This takes a byte-order mark too, which PowerShell puts before piped text.
      if (trimmed !== "") inbox.add(trimmed);
    },
    tooLong: (start) => inbox.add(tooLarge(start)),
  });

  /** Takes one line a turn, so that requests that arrive together are served and logged in their order. */
  function pump(lastTurnAt?: number): void {
    pumping = false;
    if (closed) return;
    const now = performance.now();
    const line = unread > MOST_UNREAD ? undefined : inbox.take(now - (lastTurnAt ?? now));
    if (line !== undefined) receive(line);
    if (!inbox.isEmpty()) {
      pumping = unread <= MOST_UNREAD;
      if (pumping && !inputEnded && inbox.wantsMore()) pipe.resume();
      else pipe.pause();
      if (pumping) setImmediate(pump, now);
      return;
    }
    if (!inputEnded) pipe.resume();
    else {
      void startDeadline();
      endIfDrained();
    }
  }

  async function startDeadline(): Promise<void> {
    if (awaitsReply()) await ready?.();
    if (!closed) deadline ??= setTimeout(end, ABANDON_MS, "end of input");
  }

  function receive(line: Waiting): void {
    const { text, cancellation } = line;
    const message = messageOf(line);
    if (!(message instanceof Refusal)) {
      link?.receive(message, channel, text);
      if (cancellation) receive(cancellation);
      return;
    }
    log.emit("protocol_error", { code: message.code, id: message.id ?? undefined, reason: message.reason });
    if (log.debug && text !== undefined) log.emit("message", { direction: "in", message: text });
    if (log.debug) log.emit("message", { direction: "out", message: message.toJSON() });
    channel.write(stringifyJson(message));
  }

  /** A subscription has no reply until we close it, so it does not count. */
  function* unanswered(): Generator<unknown> {
    for (const { request } of link?.inFlight() ?? []) if (request.method !== "subscriptions/listen") yield request;
  }
  const awaitsReply = (): boolean => !unanswered().next().done;

  function endIfDrained(): void {
    // One more turn lets a message that was already on its way go out first.
    if (inputEnded && inbox.isEmpty() && !awaitsReply()) setImmediate(end, "end of input");
  }

  const channel: Lines["channel"] = {
    isShared: true,
    backlog: reader.backlog,
    write(text) {
      if (closed) return;
      const { length } = text;
      unread += length;
      pipe.write(`${text}\n`, () => {
        unread -= length;
        reader.changed();
        if (!pumping && !inbox.isEmpty() && unread <= MOST_UNREAD) {
          pumping = true;
          setImmediate(pump);
        }
      });
    },
    end(frames) {
      for (const { text } of frames) channel.write(text);
      endIfDrained();
    },
  };

  return {
    channel,
    ended,
    unanswered: () => [...unanswered()].length,
    start(...given) {
      [link, ready] = given;
      pipe.read(
        (chunk) => {
          splitter.push(chunk);
          if (!pumping) pump();
          else if (!inbox.wantsMore()) pipe.pause();
        },
        (how) => {
          if (how === "broken") return end("stdout closed");
          splitter.end();
          inputEnded = true;
          if (!pumping) pump();
        },
      );
    },
    close() {
      closed = true;
      reader.changed();
      clearTimeout(deadline);
      pipe.pause();
      end("the connection was closed");
    },
  };
}

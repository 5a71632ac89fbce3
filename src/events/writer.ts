import { stringifyJson } from "../system/exact-number.ts";
import type { JsonObject } from "../system/json.ts";
import { clip } from "../system/words.ts";
import type { Emit, EventName } from "./schema.ts";

/** Somewhere that events go, each as one line of JSON without its line end. */
export interface Sink {
  write(line: string): void;
  /** Runs `work`, and may keep the lines written meanwhile until it returns. */
  together?(work: () => void): void;
  close?(): void;
}

export interface EventLog {
  /** Whether raw messages are wanted, as `message` events. */
  readonly debug: boolean;
  readonly emit: Emit;
  /** Writes events that carry `conn`. */
  emitFor(conn: string): Emit;
  /**
   * Group commit, as in a database: runs a step once all input that is ready now has been read. The events of the steps
   * that run together reach the file in one write, before any promise that they settle is acted on.
   */
  inTurn(step: () => void): void;
  close(): void;
}

/** The fields that hold other people's text. Names and counts are left alone, so a secret can never garble them. */
const FREE_TEXT = ["arguments", "query", "reason", "message"];

/** The field of an event that quotes an error reply, which may have any length. */
const ERROR_TEXT: Partial<Record<EventName, string>> = { tool_result: "error", protocol_error: "reason" };
const LONGEST_ERROR = 1000;

export interface EventLogOptions {
  mode: string;
  debug: boolean;
  sinks: readonly Sink[];
  /** Takes the secrets out of a field, or gives it back itself. */
  hide(value: unknown): unknown;
}

export function openEventLog(options: EventLogOptions): EventLog {
  let { sinks } = options;
  const run = Date.now().toString(36) + Math.random().toString(36).slice(2, 10);
  const ofProcess = `"run":"${run}","pid":${process.pid},"mode":${JSON.stringify(options.mode)}`;
  let seq = 0;
  let stampedAt = 0;
  let stamp = "";
  const steps: (() => void)[] = [];

  function runSteps(): void {
    for (const step of steps.splice(0)) step();
  }

  function emitter(ofClient: string): Emit {
    return (event, fields) => {
      const number = ++seq; // First, so that an event that cannot be written leaves a gap.
      const now = Date.now();
      if (now !== stampedAt) [stampedAt, stamp] = [now, new Date(now).toISOString()];
      const own = stringifyJson(withoutSecrets(fields, options.hide, ERROR_TEXT[event])).slice(1);
      const line = `{"event":"${event}","v":1,"ts":"${stamp}",${ofProcess},"seq":${number}${ofClient},${own}`;
      for (const sink of sinks) sink.write(line);
    };
  }

  return {
    debug: options.debug,
    emit: emitter(""),
    emitFor: (conn) => emitter(`,"conn":${JSON.stringify(conn)}`),
    inTurn(step) {
      if (steps.push(step) === 1) setImmediate(() => (sinks[0]?.together ?? ((work) => work()))(runSteps));
    },
    close() {
      for (const sink of sinks) sink.close?.();
      sinks = [];
    },
  };
}

function withoutSecrets(fields: JsonObject, hide: EventLogOptions["hide"], errorKey?: string): JsonObject {
  const error = errorKey && fields[errorKey];
  if (errorKey && typeof error === "string") {
    // Clipped last, since half a secret no longer looks like one.
    return { ...fields, [errorKey]: clip(String(hide(error)), LONGEST_ERROR) };
  }
  let safe = fields;
  for (const key of FREE_TEXT) {
    const hidden = fields[key] && hide(fields[key]);
    if (hidden !== fields[key]) safe = { ...safe, [key]: hidden };
  }
  return safe;
}

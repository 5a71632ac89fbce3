import * as z from "zod";
import { ExactNumber } from "../system/exact-number.ts";
import { isObject, type JsonObject, nestsTooDeep, parseJson, withoutNulls } from "../system/json.ts";
import { LIMITS } from "../system/limits.ts";
import { VERSION } from "../system/self.ts";
import { isOlder } from "../system/versions.ts";
import { type LogEvent, storedEvents } from "./log-event.ts";
import type { EventName } from "./schema.ts";

/**
 * Why a line gave no event. `foreign`: someone else wrote it. `damaged`: it is ours, but torn or ill-formed.
 * `newer`: a later release wrote it, in a format or with an event that this one does not know.
 */
export type Skip = "foreign" | "damaged" | "newer";

const EVENT_START = '{"event":';
const LOOKS_OURS = /^\{"event": ?"\w+", ?"(?:v|mode)"/;
/** The start of one of our lines, whatever became of its first field. */
const OUR_HEAD = /^\{[^{]{0,40}"v":1,"ts":"[^"]+","run":"\w+","pid":\d+,"mode":/;
/** An event with one of these may be a call, a result or a listing, whatever its name. */
const TELLING_FIELDS = ["tool", "arguments", "tools", "outcome"];
const DESKTOP_SUFFIX = "{ metadata: undefined }";
/** The fields that mark an event as ours when it has neither `mode` nor `run`. */
const MARKS = new Map<unknown, readonly string[]>([
  ["startup", ["catalog_size"]],
  ["initialize", ["client", "protocol"]],
  ["list_tools", ["tool_count", "est_tokens"]],
  ["call_tool", ["tool", "hidden"]],
]);

/**
 * Makes a parser for the lines of one log, in their order. Events without a `run` get `label#1`, `label#2` and so on:
 * a new one at each `startup`, and one for each mode. Those without a `mode` either go with the event before them.
 * `newerRuns` gathers the runs that a later release wrote, and is shared by logs that are read together.
 */
export function lineParser(label: string, newerRuns = new Set<unknown>()): (line: string) => LogEvent | Skip {
  const runOfMode = new Map<string, string>();
  let madeUp = 0;
  let latestMode = "unknown";

  function runOf(name: EventName, mode: string): string {
    const run = (name !== "startup" && runOfMode.get(mode)) || `${label}#${++madeUp}`;
    runOfMode.set(mode, run);
    latestMode = mode;
    return run;
  }

  return (line) => {
    const record = recordIn(line);
    if (typeof record === "string") return record;
    const { event: name, v } = record;
    // Other programs log `event` too, and their lines share a client's log with ours.
    const isOurs =
      typeof record.mode === "string" ||
      (typeof v === "number" && typeof record.run === "string") ||
      MARKS.get(name)?.every((field) => field in record);
    if (typeof name !== "string" || !isOurs)
      return OUR_HEAD.test(line.slice(line.indexOf("{"))) ? "damaged" : "foreign";
    if (typeof v === "number" && v > 1) return "newer";
    if (!isEventName(name)) {
      if (v === undefined) return "tool" in record && "hidden" in record ? "damaged" : "foreign";
      return newerRuns.has(record.run) && !TELLING_FIELDS.some((field) => field in record) ? "newer" : "damaged";
    }
    if (name === "startup" && isLaterRelease(record.version)) newerRuns.add(record.run);

    record.ts = isoTime(record.ts);
    if (record.id instanceof ExactNumber) record.id = String(record.id);
    const event = isSound(name, record) ? record : withoutNulls(record);
    if (event !== record && !isSound(name, event)) return "damaged";
    event.mode ??= event.run === undefined && name !== "startup" ? latestMode : "unknown";
    event.run ??= runOf(name, String(event.mode));
    return event as LogEvent; // Checked by the schema that `name` picks, which the compiler cannot follow.
  };
}

function isLaterRelease(version: unknown): boolean {
  return typeof version === "string" && version !== VERSION && /^\d+\.\d+/.test(version) && isOlder(VERSION, version);
}

const compiled: Partial<Record<EventName, z.ZodType>> = {};

/** Checks without making a copy, which would take as long as parsing the JSON. */
function isSound(name: EventName, record: JsonObject): boolean {
  compiled[name] ??= z.compile(storedEvents[name]);
  return z.validate(compiled[name], record);
}

function isEventName(name: string): name is EventName {
  return Object.hasOwn(storedEvents, name);
}

/** The JSON object on a line, also behind a client's prefix. */
function recordIn(line: string): JsonObject | Skip {
  // Only the first brace counts: a client's copy of a message may hold a look-alike in its arguments.
  const start = line.indexOf("{");
  if (start === -1) return "foreign";
  const text = line.slice(start, line.endsWith(DESKTOP_SUFFIX) ? -DESKTOP_SUFFIX.length : undefined);
  const record = text.includes('"event"') ? parseObject(text) : undefined;
  if (record) return record;
  const isOurs =
    text.startsWith(EVENT_START) || OUR_HEAD.test(text) || (line.length > 2 && EVENT_START.startsWith(line));
  return isOurs ? "damaged" : "foreign";
}

/** The event that was appended to a torn line, if the line ends with the start of one. */
export function afterTear(line: string): string | undefined {
  const start = line.lastIndexOf(EVENT_START);
  return start > line.indexOf("{") && LOOKS_OURS.test(line.slice(start)) ? line.slice(start) : undefined;
}

function parseObject(text: string): JsonObject | undefined {
  try {
    const value: unknown = mayNestTooDeep(text) && nestsTooDeep(text) ? undefined : parseJson(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A quick look that clears nearly every line: it has too few brackets. */
function mayNestTooDeep(text: string): boolean {
  if (text.length < 2 * LIMITS.nesting) return false;
  let brackets = 0;
  for (const bracket of ["{", "["]) {
    for (let at = text.indexOf(bracket); at !== -1; at = text.indexOf(bracket, at + 1)) brackets++;
  }
  return brackets > LIMITS.nesting;
}

const CANONICAL_TIME = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;
const ANY_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?$/;

/** A time in the one form that sorts as text. Python writes a space, microseconds and an offset; no zone means UTC. */
export function isoTime(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  if (CANONICAL_TIME.test(value)) return value;
  const [, day, time, zone = "Z"] = ANY_TIME.exec(value) ?? [];
  const ms = Date.parse(`${day}T${time}${zone}`);
  return day === undefined || Number.isNaN(ms) ? undefined : new Date(ms).toISOString();
}

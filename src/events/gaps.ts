import { CUT_MARK, STDERR_UNREAD } from "./gap-line.ts";
import type { LogEvent } from "./log-event.ts";
import { isoTime, type Skip } from "./parse-line.ts";

export type Gap = LogEvent<"gap">;

/** A line that gave no event, or that ends in the mark of a writer that could write no more. */
export interface OddLine {
  kind: Skip | "cut";
  text: string;
  path: string;
  number: number;
}

/** Stands between the lines of logs and their reader, and adds a `gap` wherever a run lacks events. */
export interface GapFinder {
  add(event: LogEvent, path: string): void;
  odd(line: OddLine): void;
  end(): void;
}

export interface GapOptions {
  /** Several logs may hold the same run. */
  severalLogs: boolean;
  /** Reading began at the end of the log on purpose, so a run that was already going on lacks nothing. */
  fromEnd?: boolean;
}

/** The run of a gap that may hold the start of a run, of which nothing else is left. */
export const UNKNOWN_RUN = "unknown";

type Owner = Pick<LogEvent, "run" | "mode" | "pid">;

interface Run extends Owner {
  /** The `seq` of its latest event, and the log that had it. Released logs have no `seq`. */
  seq: number;
  path: string;
  /** A sign that events are missing, which the run's next event can put a number on. */
  sign?: { reason: string; ts?: string; isDamage: boolean };
}

const STARTUP = /\{"event": ?"sta/;
const NO_START = "the start of the run is not in the log";

/**
 * A gap is known from a writer's own `gap` event, from a jump in `seq`, from `stderr_dropped`, from a run without its
 * `startup`, or from a damaged line. A writer's `gap` is held against `seq`, since another log may have those events.
 */
export function gapFinder(onEvent: (event: LogEvent) => void, { severalLogs, fromEnd }: GapOptions): GapFinder {
  const runs = new Map<string, Run>();
  let previous: LogEvent | undefined;
  /** Damage that names no run. It waits for the next event, which says how late it can be. */
  let stray: { reason: string; mayStartRun: boolean } | undefined;

  function tell({ run, mode, pid }: Owner, fields: Pick<Gap, "reason" | "lost" | "until" | "ts" | "stray">): void {
    onEvent({ event: "gap", v: 1, run, mode, pid, ...fields });
  }

  function tellStray(until?: string): void {
    if (!stray) return;
    const fields = { reason: stray.reason, ts: until ?? previous?.ts, until };
    if (stray.mayStartRun) tell({ run: UNKNOWN_RUN, mode: "unknown" }, fields);
    else tell(previous ?? { run: UNKNOWN_RUN, mode: "unknown" }, { ...fields, stray: true });
    stray = undefined;
  }

  function startRun({ run: id, mode, pid }: Owner, path: string): Run {
    const run = { run: id, mode, pid, seq: 0, path };
    runs.set(id, run);
    return run;
  }

  /** Tells what a run lacks before this event, or up to it if it is a writer's `gap`. */
  function lookBack(run: Run, event: LogEvent, isNew: boolean): void {
    const note = event.event === "gap" ? event : undefined;
    const last = note ? note.last_seq : event.seq === undefined ? undefined : event.seq - 1;
    const { sign } = run;
    if (last !== undefined && last < run.seq) return; // An earlier part of the run, from another log.
    if (event.after_reset || (isNew && fromEnd && !note)) run.seq = last ?? 0;
    const lost = last === undefined ? (note?.lost ?? event.stderr_dropped) : last - run.seq;
    const lacksStart = isNew && !fromEnd && last === undefined && event.event !== "startup";
    if (lost || lacksStart || sign?.isDamage) {
      const unread = event.stderr_dropped ? STDERR_UNREAD : undefined;
      const reason =
        note?.reason ?? unread ?? sign?.reason ?? (isNew ? NO_START : "seq jumps, so lines were taken out");
      // Without `seq`, a count covers only one of the ways in which events went missing.
      const isCounted = lost && (last !== undefined || !(lacksStart || sign));
      tell(run, { reason, lost: isCounted ? lost : undefined, until: note?.until ?? event.ts, ts: event.ts });
    }
    run.sign = undefined;
    run.seq = event.seq ?? last ?? 0;
  }

  return {
    add(event, path) {
      tellStray(event.ts);
      const known = runs.get(event.run);
      const run = known ?? startRun(event, path);
      run.path = path;
      if (event.event === "gap" && event.lost === undefined) {
        run.sign ??= { reason: event.reason, ts: event.ts, isDamage: false };
        return;
      }
      lookBack(run, event, !known);
      if (event.event === "gap") return;
      previous = event;
      onEvent(event);
      if (event.event === "shutdown" && !severalLogs) runs.delete(event.run);
    },

    odd({ kind, text, path, number }) {
      // A power cut leaves zeros where the latest lines were.
      if (kind === "foreign" && !text.includes("\0\0\0\0")) return;
      const where = `line ${number} of ${path}`;
      const head = kind === "cut" ? {} : headOf(text);
      const known = head.run === undefined ? undefined : runs.get(head.run);
      if (kind === "newer" && head.v === "1") {
        // A later release's new kind of event, with none of the fields of a call or a listing.
        if (known && head.seq === known.seq + 1) known.seq++;
        return;
      }
      const reason =
        kind === "cut"
          ? `nothing more could be written after ${where}`
          : `${where} is ${kind === "newer" ? "from a newer mcp-rig" : "torn or damaged"}`;
      // The damage may be in the name of the run itself.
      if (head.run === undefined || (!known && kind !== "newer" && !STARTUP.test(text))) {
        const isUnnamed = kind === "cut" || !/\{"event": ?"[a-z]/.test(text);
        const mayStartRun = STARTUP.test(text) || (isUnnamed && previous?.event === "shutdown");
        if (stray && stray.mayStartRun !== mayStartRun) tellStray(previous?.ts);
        stray ??= { reason, mayStartRun };
      } else if (!(known && known.path !== path && head.seq !== undefined && head.seq <= known.seq)) {
        const run = known ?? startRun({ run: head.run, mode: head.mode ?? "unknown" }, path);
        if (!run.sign?.isDamage) run.sign = { reason, isDamage: true };
        run.sign.ts = head.ts ?? previous?.ts;
      }
    },

    end() {
      tellStray();
      for (const run of runs.values()) {
        if (run.sign) tell(run, { reason: run.sign.reason, ts: run.sign.ts, until: run.sign.ts });
      }
      runs.clear();
    },
  };
}

/** Whether a writer left its mark on this line. */
export function isCut(text: string): boolean {
  return text.endsWith(`}${CUT_MARK}`);
}

const HEAD =
  /^\{"event":"\w+","v":(\d+),"ts":"([^"]+)","run":"([^"]+)"(?:,"pid":\d+,"mode":"(\w+)"(?:,"seq":(\d+),)?)?/;

/** What can still be read at the start of a line that gave no event. */
function headOf(text: string): { v?: string; ts?: string; run?: string; mode?: string; seq?: number } {
  const [, v, ts, run, mode, seq] = HEAD.exec(text.slice(Math.max(0, text.indexOf("{")))) ?? [];
  return { v, ts: isoTime(ts), run, mode, seq: seq === undefined ? undefined : Number(seq) };
}

import { type Gap, UNKNOWN_RUN } from "../../events/gaps.ts";
import type { LogFile } from "../../events/log-decoder.ts";
import { type LogEvent, troubledMethod } from "../../events/log-event.ts";
import { plural } from "../../system/words.ts";
import type { Subject } from "../types.ts";
import { type Check, type CheckResult, type Page, type Seen, startCheck } from "./checks.ts";
import type { Expectation } from "./expectations.ts";
import { addGap, gapText } from "./missing.ts";

/** Which events are judged. With none of these: the run that a client used last. */
export interface Scope {
  run?: string;
  /** An ISO time. A listing from before it still counts, for a run that was used after it. */
  since?: string;
  all?: boolean;
}

export interface JudgedRun extends Subject {
  run: string;
  pid?: number;
  started?: string;
  /** The time of its last event. */
  ended?: string;
  /** The logs have no `shutdown` for it, so the verdict holds only up to `ended`. */
  unended?: true;
}

/** What `mcp-rig verify --json` prints. */
export interface Verdict {
  v: 1;
  ok: boolean;
  /** The latest of the runs that were judged, of `run_count`. */
  runs: JudgedRun[];
  run_count: number;
  /** How many of those are `unended`. */
  unended_runs: number;
  /** Runs that a client used and that were not judged. */
  other_runs: number;
  checks: CheckResult[];
  logs: LogFile[];
}

export interface Judge {
  add(event: LogEvent): void;
  verdict(logs: readonly LogFile[]): Verdict;
}

interface CheckSet {
  checks: Check[];
  seen: Seen;
}

interface Run {
  facts: JudgedRun;
  isUsed: boolean;
  isJudged: boolean;
  checkSet?: CheckSet;
  /** The latest page of each connection, and the latest gap, held back until the run comes into scope. */
  early?: Map<string | undefined, LogEvent>;
  /** How many stray gaps there had been when it began. */
  straysBefore: number;
}

/** The events that only a client causes. */
const USES = new Set<LogEvent["event"]>(["initialize", "list_tools", "call_tool"]);
const MODES_THAT_LIST_ALL = new Set(["full", "gateway"]);
const MOST_RUNS_NAMED = 100;

/** Tests expectations against events as they come. Several runs in scope are judged as one sequence. */
export function startJudge(expectations: readonly Expectation[], scope: Scope): Judge {
  const newCheckSet = (): CheckSet => ({
    checks: expectations.map(startCheck),
    seen: { called: new Map(), pages: new Set(), listedAll: false, missing: { most: 0, lines: [] } },
  });
  // Which run is the latest is known only at the end, so until then each run is checked separately.
  const shared = scope.all || scope.run !== undefined || scope.since !== undefined ? newCheckSet() : undefined;
  const runs = new Map<string, Run>();
  /** Equal pages are stored once, because a run that never logged its shutdown stays in memory to the end. */
  const pages = new Map<string, Page>();
  const judged: JudgedRun[] = [];
  let latest: { run: Run; at: string } | undefined;
  /** The gaps that may hide a later use than that one, by run. */
  const rivals = new Map<string, Gap>();
  let strays = 0;
  let lastStray: Gap | undefined;
  let clock = "";
  let [usedRuns, judgedRuns] = [0, 0];

  function findOrStartRun({ run: id, mode, pid, ts }: LogEvent): Run {
    const run = runs.get(id) ?? {
      facts: { run: id, mode, pid, started: ts, unended: true },
      isUsed: false,
      isJudged: false,
      straysBefore: strays,
    };
    runs.set(id, run);
    return run;
  }

  function feed({ checks, seen }: CheckSet, event: LogEvent): void {
    if (event.event === "gap") addGap(seen.missing, event, isInTime(event));
    if (event.event === "call_tool" && !event.resumed)
      seen.called.set(event.tool, (seen.called.get(event.tool) ?? 0) + 1);
    if (event.event === "list_tools" && event.tools) {
      const { mode, tools, complete } = event;
      const key = String(tools);
      const page = pages.get(key) ?? { tools };
      pages.set(key, page);
      seen.pages.add(page);
      seen.listedAll ||= complete === true && MODES_THAT_LIST_ALL.has(mode);
    }
    for (const check of checks) check.add(event);
  }

  function enterScope(run: Run, checkSet: CheckSet): void {
    run.isJudged = true;
    judgedRuns++;
    if (judged.push(run.facts) > MOST_RUNS_NAMED) judged.shift();
    for (const page of run.early?.values() ?? []) feed(checkSet, page);
    run.early = undefined;
  }

  function isInTime({ until }: Gap): boolean {
    return scope.since === undefined || until === undefined || until >= scope.since;
  }

  function holdBack(run: Run, key: string | undefined, event: LogEvent): void {
    run.early ??= new Map();
    run.early.delete(key); // So that they keep their order.
    run.early.set(key, event);
  }

  function addStray(gap: Gap): void {
    strays++;
    lastStray = gap;
    if (shared && isInTime(gap) && (scope.run === undefined || runs.has(scope.run))) feed(shared, gap);
  }

  function addGapOfRun(gap: Gap): void {
    const run = findOrStartRun(gap);
    if (!shared) {
      run.checkSet ??= newCheckSet();
      feed(run.checkSet, gap);
      if (gap.until === undefined || gap.until >= (latest?.at ?? "")) rivals.set(gap.run, gap);
    } else if (scope.run === undefined || scope.run === gap.run) {
      if (isInTime(gap) || run.isJudged) feed(shared, gap);
      else holdBack(run, "a gap", gap);
    }
  }

  function use(run: Run): void {
    latest = { run, at: clock };
    if (rivals.size === 0) return;
    for (const [id, { until = "" }] of rivals) if (until <= clock) rivals.delete(id);
  }

  return {
    add(event) {
      if (event.event === "gap") return event.stray ? addStray(event) : addGapOfRun(event);
      const run = findOrStartRun(event);
      const isUse = USES.has(event.event) || troubledMethod(event) !== undefined;
      clock = event.ts ?? clock;
      note(run.facts, event);
      if (isUse && !run.isUsed) usedRuns++;
      run.isUsed ||= isUse;

      if (!shared) {
        if (isUse) run.checkSet ??= newCheckSet();
        if (isUse && clock >= (latest?.at ?? "")) use(run);
        if (run.checkSet) feed(run.checkSet, event);
      } else if (scope.run === undefined || scope.run === event.run) {
        if (scope.since === undefined || (event.ts ?? "") >= scope.since) {
          if (isUse && !run.isJudged) enterScope(run, shared);
          feed(shared, event);
        } else if (event.event === "list_tools") {
          holdBack(run, event.conn, { ...event, tools: undefined });
        }
      }
      if (event.event === "shutdown") {
        run.facts.unended = undefined;
        runs.delete(event.run);
      }
    },

    verdict(logs) {
      const checkSet = shared ? judgedRuns > 0 && shared : latest?.run.checkSet;
      if (checkSet && latest && lastStray && strays > latest.run.straysBefore) feed(checkSet, lastStray);
      const rival = [...rivals.values()].find(({ run }) => run !== latest?.run.facts.run);
      const checks = checkSet
        ? [...(rival ? [laterRun(rival)] : []), ...checkSet.checks.map((check) => check.result(checkSet.seen))]
        : [noRun(scope, usedRuns, rival ? [gapText(rival)] : (shared?.seen.missing.lines ?? []))];
      const runCount = shared ? judgedRuns : Number(latest !== undefined);
      return {
        v: 1,
        ok: checks.every(({ ok }) => ok),
        runs: latest ? [latest.run.facts] : judged,
        run_count: runCount,
        unended_runs: [...runs.values()].filter((run) => (shared ? run.isJudged : run === latest?.run)).length,
        other_runs: usedRuns - runCount,
        checks,
        logs: [...logs],
      };
    },
  };
}

function note(facts: JudgedRun, event: LogEvent): void {
  facts.started ??= event.ts;
  facts.ended = event.ts ?? facts.ended;
  if (event.event === "startup") facts.server_name = event.server_name;
  if (event.event === "initialize") [facts.client, facts.client_version] = [event.client ?? null, event.client_version];
}

/** An old run must not pass for a later one whose events are lost. */
function laterRun(gap: Gap): CheckResult {
  return {
    name: "this is the run that a client used last",
    ok: false,
    unknown: true,
    expected: "no later use of the server",
    happened: `${gap.run === UNKNOWN_RUN ? "another run" : `run ${gap.run}`} may have been used later`,
    details: [gapText(gap), "--run chooses the run to judge."],
  };
}

/** With nothing to judge, even `--never` must not pass. */
function noRun({ run, since }: Scope, usedRuns: number, gaps: string[]): CheckResult {
  const which = run === undefined ? "a run" : `run ${run}`;
  return {
    name: "a client used the server",
    ok: false,
    expected: `${which} that a client used${since === undefined ? "" : ` since ${since}`}`,
    happened: usedRuns === 0 ? "no run in the logs was used by a client" : "no such run is in the logs",
    details: usedRuns === 0 ? [] : [`The logs have ${plural(usedRuns, "other run")}; mcp-rig report names them.`],
    ...(gaps.length > 0 && { unknown: true, happened: "what is left of the logs shows none", details: gaps }),
  };
}

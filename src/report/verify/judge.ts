import type { LogFile } from "../../events/log-decoder.ts";
import { type LogEvent, troubledMethod } from "../../events/log-event.ts";
import { plural } from "../../system/words.ts";
import type { Subject } from "../types.ts";
import { type Check, type CheckResult, type Page, type Seen, startCheck } from "./checks.ts";
import type { Expectation } from "./expectations.ts";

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
  ended?: string;
}

/** What `mcp-rig verify --json` prints. */
export interface Verdict {
  v: 1;
  ok: boolean;
  /** The latest of the runs that were judged, of `run_count`. */
  runs: JudgedRun[];
  run_count: number;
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
  /** The latest page of each connection, held back until the run comes into scope. */
  early?: Map<string | undefined, LogEvent>;
}

/** The events that only a client causes. */
const USES = new Set<LogEvent["event"]>(["initialize", "list_tools", "call_tool"]);
const MODES_THAT_LIST_ALL = new Set(["full", "gateway"]);
const MOST_RUNS_NAMED = 100;

/** Tests expectations against events as they come. Several runs in scope are judged as one sequence. */
export function startJudge(expectations: readonly Expectation[], scope: Scope): Judge {
  const newCheckSet = (): CheckSet => ({
    checks: expectations.map(startCheck),
    seen: { called: new Map(), pages: new Set(), listedAll: false, lost: 0 },
  });
  // Which run is the latest is known only at the end, so until then each run is checked separately.
  const shared = scope.all || scope.run !== undefined || scope.since !== undefined ? newCheckSet() : undefined;
  const runs = new Map<string, Run>();
  /** Equal pages are stored once, because a run that never logged its shutdown stays in memory to the end. */
  const pages = new Map<string, Page>();
  const judged: JudgedRun[] = [];
  let latest: { run: Run; at: string } | undefined;
  let clock = "";
  let [usedRuns, judgedRuns] = [0, 0];

  function findOrStartRun({ run: id, mode, pid, ts }: LogEvent): Run {
    const run = runs.get(id) ?? { facts: { run: id, mode, pid, started: ts }, isUsed: false, isJudged: false };
    runs.set(id, run);
    return run;
  }

  function feed({ checks, seen }: CheckSet, event: LogEvent): void {
    seen.lost += event.stderr_dropped ?? 0;
    if (event.event === "call_tool" && !event.resumed)
      seen.called.set(event.tool, (seen.called.get(event.tool) ?? 0) + 1);
    if (event.event === "list_tools" && event.tools) {
      const { mode, tools, complete } = event;
      const key = `${mode} ${tools}`;
      const page = pages.get(key) ?? { mode, tools };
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

  return {
    add(event) {
      const run = findOrStartRun(event);
      const isUse = USES.has(event.event) || troubledMethod(event) !== undefined;
      clock = event.ts ?? clock;
      note(run.facts, event);
      if (isUse && !run.isUsed) usedRuns++;
      run.isUsed ||= isUse;

      if (!shared) {
        if (isUse) run.checkSet ??= newCheckSet();
        if (isUse && clock >= (latest?.at ?? "")) latest = { run, at: clock };
        if (run.checkSet) feed(run.checkSet, event);
      } else if (scope.run === undefined || scope.run === event.run) {
        if (scope.since === undefined || (event.ts ?? "") >= scope.since) {
          if (isUse && !run.isJudged) enterScope(run, shared);
          feed(shared, event);
        } else if (event.event === "list_tools") {
          run.early = (run.early ?? new Map()).set(event.conn, { ...event, tools: undefined });
        }
      }
      if (event.event === "shutdown") runs.delete(event.run);
    },

    verdict(logs) {
      const checkSet = shared ? judgedRuns > 0 && shared : latest?.run.checkSet;
      const checks = checkSet ? checkSet.checks.map((check) => check.result(checkSet.seen)) : [noRun(scope, usedRuns)];
      const runCount = shared ? judgedRuns : Number(latest !== undefined);
      return {
        v: 1,
        ok: checks.every(({ ok }) => ok),
        runs: latest ? [latest.run.facts] : judged,
        run_count: runCount,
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

/** With nothing to judge, even `--never` must not pass. */
function noRun({ run, since }: Scope, usedRuns: number): CheckResult {
  const which = run === undefined ? "a run" : `run ${run}`;
  return {
    name: "a client used the server",
    ok: false,
    expected: `${which} that a client used${since === undefined ? "" : ` since ${since}`}`,
    happened: usedRuns === 0 ? "no run in the logs was used by a client" : "no such run is in the logs",
    details: usedRuns === 0 ? [] : [`The logs have ${plural(usedRuns, "other run")}; mcp-rig report names them.`],
  };
}

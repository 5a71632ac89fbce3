import { groups } from "../system/groups.ts";
import { type ClientActivity, countSearches } from "./client-activity.ts";
import { startComparing } from "./comparison.ts";
import { costOf } from "./cost.ts";
import { observe } from "./findings.ts";
import type { FootprintRow, HeavyTool, Level, Report, ReportFinding, Subject } from "./types.ts";

const MOST_ROWS = 1000;
const MOST_RUN_IDS = 10;
/** Each page names only its five heaviest tools, so a sixth place could be wrong. */
const MOST_HEAVY = 5;
const LEVELS: readonly Level[] = ["problem", "good", "note"];

export interface Summary {
  /** Adds a session. Call it only once the session will get no more events. */
  add(session: ClientActivity): void;
  /** The latest session in which a finding of the result held. */
  sessionOf(finding: ReportFinding): ClientActivity | undefined;
  result(): Pick<Report, "findings" | "unended_runs" | "footprints" | "comparisons" | "heaviest"> & {
    totals: { runs: number; searches: number; calls: number };
    omitted: { findings: number; footprints: number };
  };
}

export function pickSubject({ mode, server_name, client, client_version }: Subject): Subject {
  return { mode, server_name, client, client_version };
}

export function subjectKey({ mode, server_name, client, client_version }: Subject): string {
  return `${mode}\0${server_name}\0${client}\0${client_version}`;
}

/** Adds sessions up. A finding or footprint that several of them share becomes one row. */
export function startSummary(isWhole: boolean): Summary {
  const most = isWhole ? Infinity : MOST_ROWS;
  const mostIds = isWhole ? Infinity : MOST_RUN_IDS;
  const runsOfSubject = new Map<string, number>();
  const findings = latestRows<ReportFinding>(most);
  const sessions = new WeakMap<ReportFinding, ClientActivity>();
  const footprints = latestRows<FootprintRow>(most);
  const comparing = startComparing(isWhole);
  let heaviest: HeavyTool[] = [];
  let unended = 0;
  const totals = { runs: 0, searches: 0, calls: 0 };

  function weigh(name: string, bytes: number, mode: string): void {
    if (bytes < (heaviest[MOST_HEAVY - 1]?.bytes ?? 0)) return;
    const known = heaviest.find((tool) => tool.name === name && tool.bytes === bytes);
    if (!known)
      heaviest = [...heaviest, { name, bytes, modes: [mode] }].sort((a, b) => b.bytes - a.bytes).slice(0, MOST_HEAVY);
    else if (!known.modes.includes(mode)) known.modes.push(mode);
  }

  return {
    add(session) {
      const subject = subjectKey(session);
      runsOfSubject.set(subject, (runsOfSubject.get(subject) ?? 0) + 1);
      if (!session.hasConnections) totals.runs++;
      // Only the session of the process itself sees its `shutdown`. A log from `claude-desktop-mcp` never has one.
      if (session.detailed && session.conn === undefined && !session.closed) unended++;
      totals.searches += countSearches(session);
      totals.calls += session.calls;

      for (const observation of observe(session)) {
        const finding = findings.row(`${subject}\0${observation.text}\0${observation.hint}`, () => ({
          ...observation,
          ...pickSubject(session),
          run_count: 0,
          of_runs: 0,
          runs: [],
        }));
        finding.run_count++;
        if (finding.runs.at(-1) !== session.run && finding.runs.push(session.run) > mostIds) finding.runs.shift();
        sessions.set(finding, session);
      }
      const { listing } = session;
      const cost = costOf(session, countSearches(session));
      // A client that kept its listing from an earlier run still pays for its searches.
      if (listing || cost.searches > 0) {
        const figures = { ...listing, ...cost };
        const key = `${subject}\0${Object.values(figures).join()}`;
        footprints.row(key, () => ({ ...pickSubject(session), ...figures, run_count: 0 })).run_count++;
        comparing.add(session, figures);
      }
      for (const [name, bytes] of session.heaviest ?? []) weigh(name, bytes, session.mode);
    },

    sessionOf: (finding) => sessions.get(finding),

    result() {
      const rank = (finding: ReportFinding): number => LEVELS.indexOf(finding.level);
      const ranked = [...findings.rows.values()].sort((a, b) => rank(a) - rank(b));
      for (const finding of ranked) finding.of_runs = runsOfSubject.get(subjectKey(finding)) ?? finding.run_count;
      return {
        findings: groups(ranked, subjectKey).flat(),
        unended_runs: unended,
        footprints: [...footprints.rows.values()],
        comparisons: comparing.result(),
        heaviest,
        totals,
        omitted: { findings: findings.omitted, footprints: footprints.omitted },
      };
    },
  };
}

/** Rows by key. Past a limit the oldest are dropped, so that memory does not grow with the log. */
function latestRows<Row>(most: number): {
  rows: Map<string, Row>;
  omitted: number;
  row(key: string, make: () => Row): Row;
} {
  return {
    rows: new Map(),
    omitted: 0,
    row(key, make) {
      const known = this.rows.get(key);
      if (known) return known;
      if (this.rows.size === most) {
        for (const old of [...this.rows.keys()].slice(0, most / 10)) this.rows.delete(old);
        this.omitted += most / 10;
      }
      const row = make();
      this.rows.set(key, row);
      return row;
    },
  };
}

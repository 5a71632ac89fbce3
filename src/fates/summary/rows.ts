/** The fates of several clients as one table: a row for each tool, and a cell for each client. */
import { groups } from "../../system/groups.ts";
import { CHANGES, type Change, type Difference, type Severity } from "../../toolset/treatment.ts";
import { CHANGE_NAMES, type ToolFate } from "../fate.ts";

export interface Column {
  client: string;
  tools: readonly ToolFate[];
}

export interface Row {
  /** The tool's name, with whatever tells it from another of that name. */
  label: string;
  /** In the order of the columns. A client that meets the server in another era may not have the tool. */
  cells: (ToolFate | undefined)[];
}

/** What a cell says. */
export interface Outcome {
  text: string;
  severity?: Severity;
}

export function alignRows(columns: readonly Column[]): Row[] {
  const rows = new Map<string, Row & { server: string; nth: number }>();
  columns.forEach(({ tools }, column) => {
    const seen = new Map<string, number>();
    for (const fate of tools) {
      const key = JSON.stringify([fate.server, fate.name]);
      const nth = (seen.get(key) ?? 0) + 1;
      seen.set(key, nth);
      const row = rows.get(key + nth) ?? {
        label: fate.name,
        server: fate.server,
        nth,
        cells: columns.map(() => undefined),
      };
      row.cells[column] = fate;
      rows.set(key + nth, row);
    }
  });
  for (const namesakes of groups([...rows.values()], ({ label }) => label)) {
    const spansServers = namesakes.some(({ server }) => server !== namesakes[0].server);
    for (const row of namesakes)
      row.label += (spansServers ? ` (${row.server})` : "") + (row.nth > 1 ? ` #${row.nth}` : "");
  }
  return [...rows.values()];
}

export function needsAction({ change }: { change: Change }): boolean {
  return CHANGES[change] !== "note";
}

/** Lower is worse. */
export function rank(change: Change): number {
  return CHANGE_NAMES.indexOf(change);
}

/** The first of the worst. Between equals, a tool's own flaw comes before what another tool does to it. */
export function worstOf(details: readonly Difference[]): Difference | undefined {
  const order = ({ change, culprit }: Difference): number => 2 * rank(change) + Number(culprit !== undefined);
  return details.reduce<Difference | undefined>(
    (worst, each) => (worst && order(worst) <= order(each) ? worst : each),
    undefined,
  );
}

/** The worst change, with a star when another tool is to blame for it. */
export function outcomeOf(fate: ToolFate | undefined): Outcome {
  if (!fate) return { text: "-" };
  const worst = worstOf(fate.details);
  if (!worst || !needsAction(worst)) return { text: fate.changes.includes("hidden") ? "hidden" : "ok" };
  return { text: worst.change + (worst.culprit === undefined ? "" : "*"), severity: CHANGES[worst.change] };
}
